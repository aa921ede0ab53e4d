package dev.roost.channel.edhoc;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The handshakes that wait for message_3. A newcomer never displaces one. Once half of the places are taken, an address
 * that has a few gets no more, so one sender cannot take the rest.
 */
final class HalfOpenTable {
    private static final int SHARE_WHEN_BUSY = 8;

    private final int capacity;
    private final long lifetime;
    private final Clock clock;
    private final LinkedHashMap<ConnectionId, Place> places = new LinkedHashMap<>();
    private final Map<InetAddress, Integer> shares = new HashMap<>();

    /** A place is taken before any costly work, and filled after it. */
    static final class Place {
        final ConnectionId id;
        final InetAddress source;
        final long takenAt;
        volatile @Nullable HalfOpen handshake;

        private Place(ConnectionId id, InetAddress source, long takenAt) {
            this.id = id;
            this.source = source;
            this.takenAt = takenAt;
        }
    }

    HalfOpenTable(int capacity, Duration lifetime, Clock clock) {
        this.capacity = capacity;
        this.lifetime = lifetime.toMillis();
        this.clock = clock;
    }

    /** Empty if the identifier is in use. */
    synchronized Optional<Place> take(ConnectionId id, InetAddress source) throws ChannelFailure {
        if (size() >= capacity || (isBusy() && shares.getOrDefault(source, 0) >= SHARE_WHEN_BUSY)) {
            throw new ChannelFailure(Fault.OVERLOADED, "too many handshakes are open");
        }
        Place place = new Place(id, source, clock.millis());
        if (places.putIfAbsent(id, place) != null) {
            return Optional.empty();
        }
        shares.merge(source, 1, Integer::sum);
        return Optional.of(place);
    }

    synchronized Optional<Place> find(ConnectionId id) {
        expire();
        return Optional.ofNullable(places.get(id));
    }

    /** True for only one of several callers. */
    synchronized boolean free(Place place) {
        if (!places.remove(place.id, place)) {
            return false;
        }
        shares.computeIfPresent(place.source, (source, share) -> share == 1 ? null : share - 1);
        return true;
    }

    synchronized boolean isBusy() {
        return 2 * size() >= capacity;
    }

    synchronized int size() {
        expire();
        return places.size();
    }

    private void expire() {
        long now = clock.millis();
        while (!places.isEmpty()) {
            Place oldest = places.values().iterator().next();
            // Absolute, so that a clock that was set back does not keep a place for ever.
            if (Math.abs(now - oldest.takenAt) < lifetime) {
                return;
            }
            free(oldest);
        }
    }
}
