package dev.roost.coap;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** A set of keyed hashes in a table of a fixed size, where a newer one may take an older one's place. */
final class Fingerprints {
    private static final int SLOTS = 1 << 20;

    private final AtomicIntegerArray slots = new AtomicIntegerArray(SLOTS);

    boolean contains(long key) {
        return slots.get(slot(key)) == fingerprint(key);
    }

    void add(long key) {
        slots.lazySet(slot(key), fingerprint(key));
    }

    void remove(long key) {
        slots.compareAndSet(slot(key), fingerprint(key), 0);
    }

    private static int slot(long key) {
        return (int) key & (SLOTS - 1);
    }

    private static int fingerprint(long key) {
        return (int) (key >>> Integer.SIZE) | 1;
    }
}
