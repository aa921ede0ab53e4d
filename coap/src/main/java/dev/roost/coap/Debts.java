package dev.roost.coap;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLongArray;

/** Leaky buckets in a table of a fixed size: each charge is paid off by the passing of time. */
final class Debts {
    private final AtomicLongArray paidOffAt;
    private final long toleranceNanos;
    private final Ticker ticker;
    private final long origin;

    /** The number of slots is a power of two. */
    Debts(int slots, Duration tolerance, Ticker ticker) {
        this.ticker = ticker;
        origin = ticker.read();
        paidOffAt = new AtomicLongArray(slots);
        toleranceNanos = tolerance.toNanos();
    }

    /** A debt stops growing at twice the tolerance, so that it is soon forgiven once the charges end. */
    void charge(long key, long nanos) {
        long now = ticker.read() - origin;
        paidOffAt.updateAndGet(index(key), due -> Math.min(Math.max(due, now) + nanos, now + 2 * toleranceNanos));
    }

    boolean isOverdrawn(long key) {
        return paidOffAt.get(index(key)) - (ticker.read() - origin) > toleranceNanos;
    }

    private int index(long key) {
        return (int) key & (paidOffAt.length() - 1);
    }
}
