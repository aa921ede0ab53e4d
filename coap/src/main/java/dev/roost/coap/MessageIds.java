package dev.roost.coap;

import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.network.MessageIdProvider;

/** Message IDs from a fixed table of counters. Californium's own keeps a tracker for each peer, and runs out. */
final class MessageIds implements MessageIdProvider {
    private static final int COUNTERS = 1 << 16;

    private final AtomicIntegerArray counters = new AtomicIntegerArray(new SecureRandom()
            .ints(1)
            .flatMap(seed -> new SplittableRandom(seed).ints(COUNTERS))
            .toArray());

    /** Keyed, so that nobody can pick an address that shows another's next ID. */
    private final PeerHash hash = new PeerHash();

    @Override
    public int getNextMessageId(InetSocketAddress destination) {
        return counters.incrementAndGet((int) hash.of(destination) & (COUNTERS - 1)) & Message.MAX_MID;
    }
}
