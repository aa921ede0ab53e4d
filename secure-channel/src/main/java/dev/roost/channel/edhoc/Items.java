package dev.roost.channel.edhoc;

import static org.bouncycastle.util.Arrays.concatenate;

import com.upokecenter.cbor.CBOREncodeOptions;
import com.upokecenter.cbor.CBORException;
import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Cbor;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads and writes the CBOR sequences of EDHOC. It takes only the shortest, definite-length encoding. */
final class Items {
    /** Several times the largest message with a key by value. */
    static final int MAX_BYTES = 1024;

    /** A credential is hashed as it came, in whatever order its maps are. */
    static final CBOREncodeOptions AS_SENT = new CBOREncodeOptions("keepkeyorder=true");

    private final ArrayDeque<CBORObject> items = new ArrayDeque<>();
    private final String what;

    Items(byte[] sequence, String what) throws ChannelFailure {
        this.what = what;
        if (sequence.length > MAX_BYTES) {
            throw new ChannelFailure(
                    Fault.TOO_LARGE, what + " has " + sequence.length + " bytes; the limit is " + MAX_BYTES);
        }
        try {
            // As an array, so that depth and lengths are checked before anything is built.
            Cbor.decode(
                    concatenate(new byte[] {(byte) 0x9f}, sequence, new byte[] {(byte) 0xff}), what, Reason.MALFORMED);
            if (sequence.length > 0) {
                items.addAll(List.of(CBORObject.DecodeSequenceFromBytes(sequence, AS_SENT)));
            }
        } catch (Refusal e) {
            throw new ChannelFailure(Fault.MALFORMED, e.explanation());
        } catch (CBORException e) {
            throw malformed("is not a CBOR sequence");
        }
        if (!Arrays.equals(encode(items.toArray()), sequence)) {
            throw malformed("is not deterministic CBOR");
        }
    }

    /** Numbers, byte arrays, text and CBOR objects as a sequence. */
    static byte[] encode(Object... values) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Object value : values) {
            out.writeBytes(CBORObject.FromObject(value).EncodeToBytes());
        }
        return out.toByteArray();
    }

    /** A byte that is itself the encoding of an integer goes as that integer (RFC 9528, section 3.3.2). */
    static byte[] encodeIdentifier(byte[] identifier) {
        return isInteger(identifier) ? identifier : encode((Object) identifier);
    }

    /** The content of a message that is one byte string. */
    static byte[] onlyBytes(byte[] message, String what) throws ChannelFailure {
        Items items = new Items(message, what);
        byte[] content = items.bytes("its ciphertext");
        items.end();
        return content;
    }

    private static boolean isInteger(byte[] identifier) {
        return identifier.length == 1 && (identifier[0] & 0xc0) == 0 && (identifier[0] & 0x1f) < 24;
    }

    boolean nextIs(CBORType type) {
        return Cbor.is(items.peek(), type);
    }

    CBORObject next(String name) throws ChannelFailure {
        CBORObject item = items.poll();
        if (item == null) {
            throw malformed("lacks " + name);
        }
        return item;
    }

    int integer(String name) throws ChannelFailure {
        return integer(next(name), name);
    }

    private int integer(CBORObject item, String name) throws ChannelFailure {
        if (!Cbor.isInt(item)) {
            throw malformed("needs an integer as " + name);
        }
        return item.AsInt32Value();
    }

    byte[] bytes(String name) throws ChannelFailure {
        if (!nextIs(CBORType.ByteString)) {
            throw malformed("needs a byte string as " + name);
        }
        return next(name).GetByteString();
    }

    byte[] identifier(String name) throws ChannelFailure {
        boolean integer = nextIs(CBORType.Integer);
        byte[] identifier = integer ? next(name).EncodeToBytes() : bytes(name);
        if (integer != isInteger(identifier)) {
            throw malformed("needs " + name + " as an integer from -24 to 23 where it is one, and else as bytes");
        }
        return identifier;
    }

    /** One number, or an array of at least two. */
    List<Integer> suites(String name) throws ChannelFailure {
        if (!nextIs(CBORType.Array)) {
            return List.of(integer(name));
        }
        List<Integer> suites = new ArrayList<>();
        for (CBORObject suite : next(name).getValues()) {
            suites.add(integer(suite, "each of " + name));
        }
        if (suites.size() < 2) {
            throw malformed("has an array of fewer than two as " + name);
        }
        return suites;
    }

    static byte[] encodeSuites(List<Integer> suites) {
        return encode(suites.size() == 1 ? suites.get(0) : suites);
    }

    /** The encoding of all that has not been read. */
    byte[] rest() {
        return encode(items.toArray());
    }

    /**
     * Reads the rest as external authorization data, and returns its labels. No item is understood well enough to be
     * critical.
     */
    Set<Long> ead() throws ChannelFailure {
        Set<Long> labels = new HashSet<>();
        while (!items.isEmpty()) {
            CBORObject label = items.remove();
            if (!Cbor.is(label, CBORType.Integer) || !label.CanValueFitInInt64()) {
                throw malformed("needs an integer as an EAD label");
            }
            if (label.AsInt64Value() < 0) {
                throw new ChannelFailure(Fault.CRITICAL_EAD, what + " has the unknown critical EAD item " + label);
            }
            labels.add(label.AsInt64Value());
            if (nextIs(CBORType.ByteString)) {
                items.remove();
            }
        }
        return labels;
    }

    void end() throws ChannelFailure {
        if (!items.isEmpty()) {
            throw malformed("goes on after its end");
        }
    }

    ChannelFailure malformed(String problem) {
        return new ChannelFailure(Fault.MALFORMED, what + " " + problem);
    }
}
