package dev.roost.coap;

import java.util.Arrays;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Predicate;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.Exchange;
import org.eclipse.californium.core.network.KeyMID;
import org.eclipse.californium.core.network.deduplication.Deduplicator;
import org.jspecify.annotations.Nullable;

/** Remembers only the requests whose duplicates would do harm, within a bound. Californium's own keeps them all. */
final class BoundedDeduplicator implements Deduplicator {
    private static final long BYTES = 16 << 20;
    private static final int EXCHANGE_BYTES = 3000;
    private static final int OPTION_BYTES = 64;

    private final ConcurrentMap<KeyMID, Exchange> exchanges =
            Memory.of(BYTES, (key, exchange) -> weigh(exchange.getCurrentRequest()));
    private final Predicate<Request> mustRemember;

    BoundedDeduplicator(Predicate<Request> mustRemember) {
        this.mustRemember = mustRemember;
    }

    private static int weigh(Request request) {
        int datagram = request.getBytes() == null ? 0 : request.getBytes().length;
        return EXCHANGE_BYTES
                + 3 * datagram
                + OPTION_BYTES * request.getOptions().asSortedList().size();
    }

    @Override
    public @Nullable Exchange findPrevious(KeyMID key, Exchange exchange) {
        if (exchange.isOfLocalOrigin()) {
            return exchanges.putIfAbsent(key, exchange);
        }
        Request request = exchange.getCurrentRequest();
        if (!mustRemember.test(request)) {
            return null;
        }
        Exchange previous = exchanges.putIfAbsent(key, exchange);
        // A sensor that has rebooted may use a message ID again, and must not get the old answer.
        if (previous != null && !Arrays.equals(previous.getCurrentRequest().getBytes(), request.getBytes())) {
            exchanges.put(key, exchange);
            return null;
        }
        return previous;
    }

    @Override
    public boolean replacePrevious(KeyMID key, Exchange previous, Exchange exchange) {
        return exchanges.replace(key, previous, exchange) || exchanges.putIfAbsent(key, exchange) == null;
    }

    @Override
    public @Nullable Exchange find(KeyMID key) {
        return exchanges.get(key);
    }

    @Override
    public boolean isEmpty() {
        return exchanges.isEmpty();
    }

    @Override
    public int size() {
        return exchanges.size();
    }

    // All sockets share this one, so none of them starts, stops or clears it.

    @Override
    public void start() {}

    @Override
    public void stop() {}

    @Override
    public void clear() {}

    @Override
    public void setExecutor(ScheduledExecutorService executor) {}

    /** For a request that has changed nothing, so that junk cannot push out what matters. */
    void forget(Exchange exchange) {
        Request request = exchange.getRequest();
        exchanges.remove(new KeyMID(request.getMID(), request.getSourceContext().getPeerAddress()), exchange);
    }
}
