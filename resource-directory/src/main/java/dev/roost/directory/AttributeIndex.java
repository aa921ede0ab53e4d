package dev.roost.directory;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterables;
import dev.roost.directory.link.Criterion;
import dev.roost.directory.link.Link;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Finds the registrations that may match a lookup. It may name too many, never too few; the lookup's own rules decide.
 * Readers take no lock, so a long lookup never holds up a write.
 */
final class AttributeIndex {
    /** A filter that matches more than this is followed lazily, if at all, so that a short page stays cheap. */
    private static final int SELECTIVE = 4096;

    private static final int TERM_LENGTH = 96;

    /** Stands for the gateway's own address, which differs from asker to asker. */
    private static final String OWN_ORIGIN = "\0";

    private final NavigableSet<Posting> postings = new ConcurrentSkipListSet<>();
    private final Interner<String> sharedTerms = Interners.newWeakInterner();

    private record Posting(String term, long handle) implements Comparable<Posting> {
        @Override
        public int compareTo(Posting other) {
            int byTerm = term.compareTo(other.term);
            return byTerm != 0 ? byTerm : Long.compare(handle, other.handle);
        }
    }

    /** The postings that one filter can match. They are in order of handle only if they all have the same term. */
    private record Range(Iterable<Posting> postings, boolean ordered) {}

    static Set<String> terms(Registration registration) {
        Set<String> terms = new HashSet<>();
        addTerms(terms, new Link(Handles.location(registration.handle()), registration.attributes(OWN_ORIGIN)));
        registration.resources(OWN_ORIGIN).forEach(link -> addTerms(terms, link));
        return terms;
    }

    private static void addTerms(Set<String> terms, Link link) {
        terms.add(term(Criterion.HREF, link.target()));
        link.attributes()
                .forEach(attribute -> attribute.matchable().forEach(value -> terms.add(term(attribute.key(), value))));
    }

    private static String term(String key, String value) {
        String term = key + "=" + value;
        return term.length() > TERM_LENGTH ? term.substring(0, TERM_LENGTH) : term;
    }

    void add(Set<String> terms, long handle) {
        terms.forEach(term -> postings.add(new Posting(sharedTerms.intern(term), handle)));
    }

    void remove(Set<String> terms, long handle) {
        terms.forEach(term -> postings.remove(new Posting(term, handle)));
    }

    /** Handles in ascending order, or empty if the index cannot narrow this lookup. */
    Optional<Iterable<Long>> candidates(Lookup lookup) {
        List<Range> ranges = lookup.query().criteria().stream()
                .flatMap(criterion -> range(criterion, lookup).stream())
                .toList();
        // All ranges are walked in step, so the cost is that of the shortest.
        List<Iterator<Posting>> walks =
                ranges.stream().map(range -> range.postings().iterator()).toList();
        for (int step = 0; step < SELECTIVE && !walks.isEmpty(); step++) {
            for (int i = 0; i < walks.size(); i++) {
                if (!walks.get(i).hasNext()) {
                    return Optional.of(ImmutableSortedSet.copyOf(handles(ranges.get(i))));
                }
                walks.get(i).next();
            }
        }
        return ranges.stream().filter(Range::ordered).findFirst().map(AttributeIndex::handles);
    }

    private static Iterable<Long> handles(Range range) {
        return Iterables.transform(range.postings(), Posting::handle);
    }

    private Optional<Range> range(Criterion criterion, Lookup lookup) {
        String origin = lookup.origin();
        String value = criterion.value();
        boolean address =
                criterion.key().equals(Criterion.HREF) || criterion.key().equals("base");
        boolean matchesAllEndpoints =
                lookup.kind() == Lookup.Kind.ENDPOINTS && criterion.matchesAny(List.of(Registration.ENDPOINT_TYPE));
        if (matchesAllEndpoints || (address && criterion.prefix() && origin.startsWith(value))) {
            return Optional.empty();
        }
        if (address && value.startsWith(origin)) {
            // It may mean a sensor's topic, an unsigned link to the gateway, or a registration's own location.
            String path = value.substring(origin.length());
            return Optional.of(new Range(
                    Iterables.concat(
                            postings(criterion, OWN_ORIGIN + path),
                            postings(criterion, value),
                            postings(criterion, path)),
                    false));
        }
        return Optional.of(new Range(postings(criterion, value), !criterion.prefix()));
    }

    private Iterable<Posting> postings(Criterion criterion, String value) {
        String term = term(criterion.key(), value);
        String last =
                criterion.prefix() ? term + String.valueOf(Character.MAX_VALUE).repeat(TERM_LENGTH) : term;
        return postings.subSet(new Posting(term, 0), true, new Posting(last, Long.MAX_VALUE), true);
    }
}
