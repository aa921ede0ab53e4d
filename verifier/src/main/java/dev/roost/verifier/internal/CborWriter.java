package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.upokecenter.cbor.CBORObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes the flat arrays and maps that signatures and identities cover, without the library's objects and its buffer for each text. */
final class CborWriter {
    private static final int UNSIGNED = 0;
    private static final int NEGATIVE = 1;
    private static final int BYTES = 2;
    private static final int TEXT = 3;
    private static final int ARRAY = 4;
    private static final int MAP = 5;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream(128);

    private CborWriter(int type, int size) {
        head(type, size);
    }

    static CborWriter array(int items) {
        return new CborWriter(ARRAY, items);
    }

    static CborWriter map(int pairs) {
        return new CborWriter(MAP, pairs);
    }

    CborWriter number(long number) {
        head(number < 0 ? NEGATIVE : UNSIGNED, number < 0 ? ~number : number);
        return this;
    }

    CborWriter item(CBORObject item) {
        out.writeBytes(item.EncodeToBytes());
        return this;
    }

    CborWriter bytes(byte[] bytes) {
        return string(BYTES, bytes);
    }

    CborWriter text(String text) {
        return string(TEXT, text.getBytes(UTF_8));
    }

    byte[] encode() {
        return out.toByteArray();
    }

    private CborWriter string(int type, byte[] content) {
        head(type, content.length);
        out.writeBytes(content);
        return this;
    }

    private void head(int type, long argument) {
        try {
            CBORObject.WriteValue(out, type, argument);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
