package dev.roost.channel.oscore;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Hands out sender numbers that storage has reserved, so that none is used again after a crash (RFC 8613, appendix
 * B.1.1). It asks for the next block when half of one is gone, and never waits.
 */
public final class SenderNumbers {
    private static final long LIMIT = 1L << (8 * OscoreOption.MAX_PARTIAL_IV_BYTES);

    private final Reservations reservations;
    private final int block;
    private long next;
    private long end;
    private @Nullable CompletableFuture<Long> coming;

    /** Where the first number that was never reserved is kept. */
    public interface Reservations {
        /** Adds the count to the stored number, and gives the number from before once that is on disk. */
        CompletableFuture<Long> reserve(int count);
    }

    /** The block that starts at {@code first} is already reserved. */
    public SenderNumbers(long first, int block, Reservations reservations) {
        this.reservations = reservations;
        this.block = block;
        next = first;
        end = first + block;
    }

    public synchronized long next() throws ChannelFailure {
        if (end - next <= block / 2 && (coming == null || coming.isCompletedExceptionally())) {
            coming = reservations.reserve(block);
        }
        if (next == end) {
            if (coming == null || !coming.isDone() || coming.isCompletedExceptionally()) {
                throw new ChannelFailure(Fault.OVERLOADED, "no more sender numbers are reserved yet");
            }
            next = coming.join();
            end = next + block;
            coming = null;
        }
        if (next >= LIMIT) {
            throw new ChannelFailure(Fault.UNKNOWN_CONTEXT, "the context has used all its numbers");
        }
        return next++;
    }
}
