package dev.roost.radio.link;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.store.StoreException;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the radio has taken and dropped since the start. */
public final class Tally {
    private static final Logger LOG = LoggerFactory.getLogger(Tally.class);

    final LongAdder frames = new LongAdder();
    final LongAdder handshakes = new LongAdder();
    private final Map<Drop, LongAdder> drops = Maps.toMap(EnumSet.allOf(Drop.class), reason -> new LongAdder());

    /** Frames accepted on a link. */
    public long frames() {
        return frames.sum();
    }

    /** Links made. */
    public long handshakes() {
        return handshakes.sum();
    }

    public long drops(Drop reason) {
        return requireNonNull(drops.get(reason)).sum();
    }

    void count(Drop reason) {
        requireNonNull(drops.get(reason)).increment();
    }

    /** Counts any failure, and returns the reason that it went under. */
    Drop count(Throwable thrown) {
        Throwable failure =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        Drop reason = failure instanceof Dropped dropped ? dropped.reason() : Drop.OVERLOADED;
        if (failure instanceof Dropped
                || failure instanceof StoreException
                || failure instanceof RejectedExecutionException) {
            LOG.debug("The radio dropped something: {}", failure.getMessage());
        } else {
            LOG.error("The radio failed on a frame", failure);
        }
        count(reason);
        return reason;
    }
}
