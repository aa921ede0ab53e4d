package dev.roost.verifier.internal;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;

/**
 * Walks over CBOR before the library builds anything from it. The library recurses 500 deep, sorts map keys by
 * comparing them whole, and does not say where an error is.
 */
final class CborShape {
    private static final int BYTES = 2;
    private static final int TEXT = 3;
    private static final int ARRAY = 4;
    private static final int MAP = 5;
    private static final int TAG = 6;
    private static final int INDEFINITE = 31;
    private static final int BREAK = 0xff;

    private final byte[] bytes;
    private final String what;
    private final Reason reason;
    private int position;

    private CborShape(byte[] bytes, String what, Reason reason) {
        this.bytes = bytes;
        this.what = what;
        this.reason = reason;
    }

    /** Refuses all but one complete item of bounded depth, whose maps have plain keys. */
    static void check(byte[] bytes, String what, Reason reason) throws Refusal {
        CborShape shape = new CborShape(bytes, what, reason);
        shape.item(0, 0);
        if (shape.position < bytes.length) {
            throw shape.refusal("goes on after the end of its CBOR");
        }
    }

    private void item(int depth, int tags) throws Refusal {
        int major = peek() >> 5;
        if ((major == ARRAY || major == MAP) ? depth == Limits.DEPTH : (major == TAG && tags == Limits.DEPTH)) {
            throw refusal("is nested more than 16 deep");
        }
        if (major >= BYTES && major <= MAP && (peek() & 0x1f) == INDEFINITE) {
            position++;
            while (peek() != BREAK) {
                element(major, depth, tags);
            }
            position++;
            return;
        }
        long argument = argument();
        switch (major) {
            case BYTES, TEXT -> skip(argument);
            case ARRAY, MAP -> {
                for (long left = argument; left != 0; left--) {
                    element(major, depth, tags);
                }
            }
            case TAG -> item(depth, tags + 1);
            default -> {}
        }
    }

    private void element(int container, int depth, int tags) throws Refusal {
        int major = peek() >> 5;
        if (container == BYTES || container == TEXT) {
            if (major != container) {
                throw refusal("is not valid CBOR");
            }
            skip(argument());
            return;
        }
        if (container == MAP) {
            if (major == ARRAY || major == MAP || major == TAG) {
                throw refusal("has an array, a map or a tag as a map's key");
            }
            item(depth + 1, tags);
        }
        item(depth + 1, tags);
    }

    private long argument() throws Refusal {
        int info = peek() & 0x1f;
        if (info > 27) {
            throw refusal("is not valid CBOR");
        }
        position++;
        if (info < 24) {
            return info;
        }
        long argument = 0;
        for (int left = 1 << (info - 24); left > 0; left--) {
            argument = (argument << 8) | peek();
            position++;
        }
        return argument;
    }

    private void skip(long length) throws Refusal {
        if (Long.compareUnsigned(length, bytes.length - position) > 0) {
            throw refusal("is cut short: a string of " + Long.toUnsignedString(length) + " bytes starts");
        }
        position += (int) length;
    }

    private int peek() throws Refusal {
        if (position == bytes.length) {
            throw refusal("is cut short");
        }
        return bytes[position] & 0xff;
    }

    private Refusal refusal(String problem) {
        return new Refusal(reason, what + " " + problem + " at byte " + position);
    }
}
