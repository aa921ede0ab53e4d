package dev.roost.verifier.internal;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;

/** Recovers a full sequence number from its last bytes, given the last one accepted. */
public record Window(long size) {
    public static final long MAX_SEQUENCE = (1L << 53) - 1;

    public Window {
        if (size < 1 || size > MAX_SEQUENCE) {
            throw new IllegalArgumentException("the window is from 1 to 2^53 - 1, not " + size);
        }
    }

    /** Returns {@code last} itself for a possible repeat; any other result still depends on the signature. */
    public long expand(CarriedNumber carried, long last) throws Refusal {
        long mask = -1L >>> (Long.SIZE - Byte.SIZE * carried.width());
        long distance = (carried.bits() - last) & mask;
        if (distance == 0) {
            return last;
        }
        if (Long.compareUnsigned(distance, size) <= 0) {
            return requireInRange(last + distance);
        }
        if (Long.compareUnsigned(distance, mask >>> 1) > 0) {
            throw replay(last);
        }
        throw new Refusal(
                Reason.OUT_OF_WINDOW,
                "the number is " + distance + " above the last accepted one, " + last + "; the window is " + size);
    }

    public static Refusal replay(long last) {
        return new Refusal(Reason.REPLAY, "the number must be above " + last);
    }

    static long requireInRange(long sequence) throws Refusal {
        if (sequence < 1 || sequence > MAX_SEQUENCE) {
            throw new Refusal(Reason.MALFORMED, "a sequence number is from 1 to 2^53 - 1");
        }
        return sequence;
    }
}
