package dev.roost.registry;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Recent refusals, in memory. A name has one entry for each reason, so a flood in that name only raises a count; and
 * names are shelved by what it takes to have one, so that invented names push out only each other.
 */
public final class RefusalLog {
    static final int DEVICE_ENTRIES = 50_000;
    static final int STRANGER_ENTRIES = 2000;

    private static final int EXPLANATION_LENGTH = 300;
    private static final Duration LONGEST_PAUSE = Duration.ofHours(24);

    private final Shelf devices = new Shelf(DEVICE_ENTRIES);
    private final Shelf provenStrangers = new Shelf(STRANGER_ENTRIES);
    private final Shelf others = new Shelf(STRANGER_ENTRIES);
    private final List<Shelf> shelves = List.of(devices, provenStrangers, others);
    private final Predicate<Identity> isKnown;
    private final Clock clock;
    private long lastNumber;

    RefusalLog(Predicate<Identity> isKnown, Clock clock) {
        this.isKnown = isKnown;
        this.clock = clock;
    }

    /** A message that names no device is kept under its sender's address. */
    public synchronized void note(@Nullable Identity identity, InetSocketAddress peer, Refusal refusal) {
        Object name = identity == null ? peer.getAddress() : identity;
        Instant now = clock.instant();
        long count = 1;
        boolean proven = refusal.reason() == Reason.NOT_AUTHORIZED;
        List<RecentRefusal> earlier = take(name);
        List<RecentRefusal> entries = new ArrayList<>(earlier.size() + 1);
        for (RecentRefusal entry : earlier) {
            proven |= entry.reason() == Reason.NOT_AUTHORIZED;
            if (entry.reason() != refusal.reason()) {
                entries.add(entry);
            } else if (entry.at().plus(LONGEST_PAUSE).isAfter(now)) {
                count += entry.count();
            }
        }
        String explanation = Ascii.truncate(refusal.explanation(), EXPLANATION_LENGTH, "...");
        entries.add(0, new RecentRefusal(++lastNumber, now, identity, peer, refusal.reason(), explanation, count));
        Shelf shelf = identity == null ? others : isKnown.test(identity) ? devices : proven ? provenStrangers : others;
        shelf.put(name, entries);
    }

    /** Newest first. */
    public synchronized List<RecentRefusal> of(Identity identity) {
        return shelves.stream()
                .flatMap(shelf -> shelf.byName.getOrDefault(identity, List.of()).stream())
                .toList();
    }

    /** The last refusal since the device was admitted. */
    synchronized Optional<RecentRefusal> last(Identity identity) {
        return Optional.ofNullable(devices.byName.get(identity)).map(entries -> entries.get(0));
    }

    /** Newest first. */
    public List<RecentRefusal> newest(int limit) {
        List<List<RecentRefusal>> all = new ArrayList<>();
        synchronized (this) {
            shelves.forEach(shelf -> all.addAll(shelf.byName.values()));
        }
        return all.stream()
                .flatMap(List::stream)
                .collect(Comparators.greatest(limit, Comparator.comparingLong(RecentRefusal::number)));
    }

    synchronized void forget(Identity identity) {
        var unused = take(identity);
    }

    private List<RecentRefusal> take(Object name) {
        for (Shelf shelf : shelves) {
            List<RecentRefusal> entries = shelf.byName.remove(name);
            if (entries != null) {
                shelf.room += entries.size();
                return entries;
            }
        }
        return List.of();
    }

    /** Names in the order of their last refusal. A list is never changed once it is here. */
    private static final class Shelf {
        final Map<Object, List<RecentRefusal>> byName = new LinkedHashMap<>();
        int room;

        Shelf(int room) {
            this.room = room;
        }

        void put(Object name, List<RecentRefusal> entries) {
            byName.put(name, entries);
            room -= entries.size();
            while (room < 0) {
                Iterator<List<RecentRefusal>> oldest = byName.values().iterator();
                room += oldest.next().size();
                oldest.remove();
            }
        }
    }
}
