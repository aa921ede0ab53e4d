package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.upokecenter.cbor.CBORObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes the flat arrays that every signature covers, without the library's objects and its buffer for each text. */
final class CborArray {
    private static final int UNSIGNED = 0;
    private static final int BYTES = 2;
    private static final int TEXT = 3;
    private static final int ARRAY = 4;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream(128);

    CborArray(int items) {
        head(ARRAY, items);
    }

    CborArray unsigned(long number) {
        head(UNSIGNED, number);
        return this;
    }

    CborArray bytes(byte[] bytes) {
        return string(BYTES, bytes);
    }

    CborArray text(String text) {
        return string(TEXT, text.getBytes(UTF_8));
    }

    byte[] encode() {
        return out.toByteArray();
    }

    private CborArray string(int type, byte[] content) {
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
