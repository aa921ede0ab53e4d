package dev.roost.directory;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A bound on how many things are kept, and on the memory that they take. */
public final class Quota {
    private final String things;
    private final long maxCount;
    private final long maxBytes;
    private long count;
    private long bytes;

    public Quota(String things, long maxCount, long maxBytes) {
        this.things = things;
        this.maxCount = maxCount;
        this.maxBytes = maxBytes;
    }

    /** A share of the heap's limit, such as an eighth for 8. */
    public static long heapDividedBy(int divisor) {
        return Runtime.getRuntime().maxMemory() / divisor;
    }

    /** Takes room for a change before it starts, and gives that back if it fails. A change that shrinks always fits. */
    public <T> CompletableFuture<T> reserve(int moreThings, long moreBytes, Supplier<CompletableFuture<T>> change)
            throws Refusal {
        take(moreThings, moreBytes);
        return change.get().whenComplete((result, failure) -> {
            if (failure != null) {
                add(-moreThings, -moreBytes);
            }
        });
    }

    /** Counts what is already stored, whatever the bound. */
    public synchronized void add(int moreThings, long moreBytes) {
        count += moreThings;
        bytes += moreBytes;
    }

    public synchronized boolean isNearlyFull() {
        return count >= maxCount * 0.9 || bytes >= maxBytes * 0.9;
    }

    private synchronized void take(int moreThings, long moreBytes) throws Refusal {
        requireRoom(moreThings, moreBytes);
        add(moreThings, moreBytes);
    }

    /** Takes nothing, so changes that are under way together may pass the bound by their own size. */
    public synchronized void requireRoom(int moreThings, long moreBytes) throws Refusal {
        if (moreThings > 0 && count + moreThings > maxCount) {
            throw new Refusal(Reason.OVERLOADED, "the limit of " + maxCount + " " + things + " is reached");
        }
        if (moreBytes > 0 && bytes + moreBytes > maxBytes) {
            throw new Refusal(Reason.OVERLOADED, "the memory for " + things + " is used up");
        }
    }
}
