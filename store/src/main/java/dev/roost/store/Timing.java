package dev.roost.store;

import java.util.concurrent.atomic.LongAdder;

/** How often something was done and how long that took in all. Any thread may add to it. */
public final class Timing {
    private final LongAdder count = new LongAdder();
    private final LongAdder nanos = new LongAdder();

    public void add(long elapsedNanos) {
        count.increment();
        nanos.add(elapsedNanos);
    }

    public long count() {
        return count.sum();
    }

    public long nanos() {
        return nanos.sum();
    }
}
