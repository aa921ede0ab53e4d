package dev.roost.coap;

import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicLongArray;

/** How many bytes each peer may still be sent: three for each that came from it. A slot serves its latest peer. */
final class Credits {
    private static final int FACTOR = 3;
    private static final int SLOTS = 1 << 18;

    /** The low bits of a slot hold the credit, and the others tell whose it is. */
    private static final long MOST = 0xfff;

    private final AtomicLongArray slots = new AtomicLongArray(SLOTS);
    private final PeerHash hash = new PeerHash();

    void earn(InetSocketAddress peer, int received) {
        long key = hash.of(peer);
        slots.updateAndGet(
                index(key), slot -> (key & ~MOST) | Math.min(MOST, credit(slot, key) + (long) FACTOR * received));
    }

    /** Takes as much as there is, up to the most that is wanted, or nothing if that is less than the least. */
    int spend(InetSocketAddress peer, int least, int most) {
        long key = hash.of(peer);
        while (true) {
            long slot = slots.get(index(key));
            int taken = Math.min(most, credit(slot, key));
            if (taken < least) {
                return 0;
            }
            if (slots.compareAndSet(index(key), slot, slot - taken)) {
                return taken;
            }
        }
    }

    private static int index(long key) {
        return (int) key & (SLOTS - 1);
    }

    private static int credit(long slot, long key) {
        return (slot & ~MOST) == (key & ~MOST) ? (int) (slot & MOST) : 0;
    }
}
