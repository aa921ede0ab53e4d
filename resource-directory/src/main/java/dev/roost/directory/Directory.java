package dev.roost.directory;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkPage;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Clock;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The registrations that lookups can show, in the order in which they were first made. */
public final class Directory {
    private final HandleMap<Registration> byHandle = new HandleMap<>();
    private final AttributeIndex index = new AttributeIndex();
    private final List<Consumer<Registration>> listeners = new CopyOnWriteArrayList<>();
    private final Clock clock;

    /** The index holds the registrations up to this handle. */
    private volatile long indexedThrough = Long.MAX_VALUE;

    /**
     * A lookup's links.
     *
     * @param validUntil when the first registration that shaped them expires, in milliseconds since 1970
     */
    public record Result(byte[] document, long validUntil) {}

    public Directory(Clock clock) {
        this.clock = clock;
    }

    /** Makes an empty directory only note what is put, and refuse lookups, until {@link #indexNext} has caught up. */
    public synchronized void postponeIndex() {
        checkState(Iterables.isEmpty(all()));
        indexedThrough = 0;
    }

    /** Indexes up to so many postponed registrations, and returns true if more are left. */
    public synchronized boolean indexNext(int count) {
        if (indexedThrough == Long.MAX_VALUE) {
            return false;
        }
        for (Registration next : Iterables.limit(byHandle.above(indexedThrough), count)) {
            index.add(Terms.of(next), next.handle());
            indexedThrough = next.handle();
        }
        if (Iterables.isEmpty(byHandle.above(indexedThrough))) {
            indexedThrough = Long.MAX_VALUE;
        }
        return indexedThrough != Long.MAX_VALUE;
    }

    /** Adds a listener, which hears of each version of a registration that has come or gone. */
    public void onChange(Consumer<Registration> listener) {
        listeners.add(listener);
    }

    /** Adds a registration, or replaces the one with its handle. */
    public synchronized void put(Registration registration) {
        long handle = registration.handle();
        Registration old = byHandle.get(handle);
        Set<String> oldTerms = old == null ? Set.of() : indexedTerms(old);
        Set<String> terms = indexedTerms(registration);
        // In this order, a lookup that runs meanwhile finds one version or the other.
        index.add(Sets.difference(terms, oldTerms), handle);
        byHandle.put(handle, registration);
        index.remove(Sets.difference(oldTerms, terms), handle);
        if (old != null) {
            announce(old);
        }
        announce(registration);
    }

    public synchronized void remove(long handle) {
        Registration old = byHandle.remove(handle);
        if (old != null) {
            index.remove(indexedTerms(old), handle);
            announce(old);
        }
    }

    /** Restarts a lifetime, which also revives a registration that has expired. */
    public void refresh(Registration registration, long at) {
        long expiry = registration.lease().expiresAt();
        registration.lease().refresh(at);
        if (clock.millis() >= expiry) {
            announce(registration);
        }
    }

    public Result find(Lookup lookup) throws Refusal {
        if (indexedThrough != Long.MAX_VALUE) {
            throw new Refusal(Reason.OVERLOADED, "the gateway has just started, and is indexing its registrations");
        }
        long now = clock.millis();
        long validUntil = Long.MAX_VALUE;
        LinkPage page = new LinkPage(lookup.query());
        Iterator<Long> handles = index.candidates(lookup)
                .orElseGet(() -> Iterables.transform(all(), Registration::handle))
                .iterator();
        while (!page.isFull() && handles.hasNext()) {
            Registration registration = byHandle.get(handles.next());
            if (registration != null && !registration.lease().hasExpired(now)) {
                for (Link link : lookup.select(registration)) {
                    page.add(link);
                    validUntil = Math.min(validUntil, registration.lease().expiresAt());
                }
            }
        }
        return new Result(page.toBytes(), validUntil);
    }

    /** Every registration, also the expired ones. */
    public Iterable<Registration> all() {
        return byHandle.above(0);
    }

    private Set<String> indexedTerms(Registration registration) {
        return registration.handle() <= indexedThrough ? Terms.of(registration) : Set.of();
    }

    private void announce(Registration registration) {
        listeners.forEach(listener -> listener.accept(registration));
    }
}
