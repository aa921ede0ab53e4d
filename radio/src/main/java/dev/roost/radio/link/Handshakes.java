package dev.roost.radio.link;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.Udp;
import dev.roost.radio.handshake.Alert;
import dev.roost.radio.handshake.HalfOpen;
import dev.roost.radio.handshake.Proven;
import dev.roost.radio.handshake.Responder;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The gateway's handshakes in progress, one for each extended address. For one thread, which it makes wait. */
final class Handshakes {
    private static final Duration LIFETIME = Duration.ofMinutes(2);
    /** Bounds the arithmetic and the answers that strangers can cause, and with the lifetime also the table. */
    static final int FLIGHTS_PER_SECOND = 50;
    /** Never reached unless the clock is set back. */
    private static final int CAPACITY = 8192;

    private final Map<Long, Entry> entries = new LinkedHashMap<>();
    private final Responder responder;
    private final Links links;
    private final Tally tally;
    private final Clock clock;
    private long second;
    private int flightsThisSecond;

    private record Entry(byte[] hello, Instant expiry, Stage stage) {}

    private sealed interface Stage {}

    private record Open(HalfOpen handshake) implements Stage {}

    /** Its secrets are gone, so a copy of flight 3 cannot start the key's counters again. */
    private record Done(byte[] third, byte[] fourth) implements Stage {}

    Handshakes(Responder responder, Links links, Tally tally, Clock clock) {
        this.responder = responder;
        this.links = links;
        this.tally = tally;
        this.clock = clock;
    }

    /** The next flight, an alert, or nothing. */
    Optional<byte[]> answer(long node, byte[] flight) {
        Instant now = clock.instant();
        if (!withinRate(now)) {
            tally.count(Drop.OVERLOADED);
            return Optional.empty();
        }
        entries.values().removeIf(entry -> now.isAfter(entry.expiry));
        Entry known = entries.get(node);
        boolean isHello = Responder.isHello(flight);
        try {
            return Optional.of(isHello ? begin(node, flight, known, now) : finish(node, flight, known));
        } catch (Dropped | RuntimeException e) {
            return Alert.of(tally.count(e))
                    .flatMap(alert -> alert.answering(isHello || known == null ? flight : known.hello));
        }
    }

    private boolean withinRate(Instant now) {
        if (now.getEpochSecond() != second) {
            second = now.getEpochSecond();
            flightsThisSecond = 0;
        }
        return ++flightsThisSecond <= FLIGHTS_PER_SECOND;
    }

    private byte[] begin(long node, byte[] hello, @Nullable Entry known, Instant now) throws Dropped {
        if (known != null && Arrays.equals(known.hello, hello)) {
            if (known.stage instanceof Open open) {
                return open.handshake.flight();
            }
            throw new Dropped(Drop.REPLAY, "this hello's handshake is over");
        }
        HalfOpen handshake = responder.begin(node, hello);
        if (entries.remove(node) == null && entries.size() == CAPACITY) {
            entries.remove(entries.keySet().iterator().next());
        }
        entries.put(node, new Entry(hello, now.plus(LIFETIME), new Open(handshake)));
        return handshake.flight();
    }

    private byte[] finish(long node, byte[] third, @Nullable Entry known) throws Dropped {
        if (known != null && known.stage instanceof Done done && Arrays.equals(done.third, third)) {
            return done.fourth;
        }
        if (known == null || !(known.stage instanceof Open open)) {
            throw new Dropped(Drop.UNKNOWN_HANDSHAKE, "no handshake waits for this node");
        }
        Proven proven = open.handshake.verify(third);
        InetSocketAddress from =
                new InetSocketAddress(MacAddress.ofExtended(node).linkLocal(), Udp.HANDSHAKE_PORT);
        Proven.Confirmed confirmed = proven.confirm(links.admit(proven.node(), from));
        // A write that fails may still have happened, so this handshake gets no second try.
        entries.remove(node);
        links.establish(proven.node(), node, confirmed.agreement());
        entries.put(node, new Entry(known.hello, known.expiry, new Done(third, confirmed.flight())));
        tally.handshakes.increment();
        return confirmed.flight();
    }
}
