package dev.roost.verifier;

import dev.roost.verifier.internal.Window;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How far a device has counted: the number of its last accepted message, and a fingerprint by which a repeat of that
 * message is known. Immutable.
 */
public final class Counter {
    /** The counter of a device from which nothing has been accepted. */
    public static final Counter START = new Counter(0, new byte[0]);

    private final long sequence;
    private final byte[] fingerprint;

    private Counter(long sequence, byte[] fingerprint) {
        this.sequence = sequence;
        this.fingerprint = fingerprint;
    }

    /**
     * Rebuilds a stored counter. With an empty fingerprint, a repeat is refused as a replay.
     *
     * @throws IllegalArgumentException unless the number is from 0 to 2^53 - 1
     */
    public static Counter of(long sequence, byte[] fingerprint) {
        if (sequence < 0 || sequence > Window.MAX_SEQUENCE) {
            throw new IllegalArgumentException("a sequence number is from 0 to 2^53 - 1, not " + sequence);
        }
        return new Counter(sequence, fingerprint.clone());
    }

    public long sequence() {
        return sequence;
    }

    public byte[] fingerprint() {
        return fingerprint.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Counter that
                && sequence == that.sequence
                && Arrays.equals(fingerprint, that.fingerprint);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(sequence);
    }

    @Override
    public String toString() {
        return Long.toString(sequence);
    }
}
