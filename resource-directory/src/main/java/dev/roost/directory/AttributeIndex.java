package dev.roost.directory;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.roost.directory.link.Criterion;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Finds the registrations that may match a lookup. It may name too many, never too few; the lookup's own rules decide.
 * One thread at a time changes it, and a long lookup never holds that up.
 */
final class AttributeIndex {
    /** A filter that matches more than this is followed lazily, if at all, so that a short page stays cheap. */
    private static final int SELECTIVE = 4096;

    private static final String LAST_TEXT = String.valueOf(Character.MAX_VALUE).repeat(Terms.LONGEST);

    private final Map<String, HandleSet> byTerm = new ConcurrentHashMap<>();
    private final NavigableMap<String, HandleSet> sorted = new ConcurrentSkipListMap<>();

    void add(Set<String> terms, long handle) {
        for (String term : terms) {
            HandleSet handles = byTerm.get(term);
            if (handles == null) {
                handles = new HandleSet();
                byTerm.put(term, handles);
                sorted.put(term, handles);
            }
            handles.add(handle);
        }
    }

    void remove(Set<String> terms, long handle) {
        for (String term : terms) {
            HandleSet handles = requireNonNull(byTerm.get(term));
            handles.remove(handle);
            if (handles.size() == 0) {
                byTerm.remove(term);
                sorted.remove(term);
            }
        }
    }

    /** Handles in ascending order, or empty if the index cannot narrow this lookup. */
    Optional<Iterable<Long>> candidates(Lookup lookup) {
        List<HandleSet> best = null;
        long fewest = Long.MAX_VALUE;
        // Exact filters are counted at once, and then cut the counting of prefixes short.
        for (Criterion criterion : ImmutableList.sortedCopyOf(
                Comparator.comparing(Criterion::prefix), lookup.query().criteria())) {
            Optional<List<HandleSet>> sets = matching(criterion, lookup, fewest);
            if (sets.isPresent()) {
                best = sets.get();
                fewest = best.stream().mapToLong(HandleSet::size).sum();
            }
        }
        return Optional.ofNullable(best)
                .map(sets -> sets.size() == 1 ? sets.get(0) : ImmutableSortedSet.copyOf(Iterables.concat(sets)));
    }

    /** Empty if they hold no fewer handles than the bound, or are too many to merge. */
    private Optional<List<HandleSet>> matching(Criterion criterion, Lookup lookup, long bound) {
        Optional<List<String>> spellings = spellings(criterion, lookup);
        if (spellings.isEmpty()) {
            return Optional.empty();
        }
        Set<HandleSet> sets = new HashSet<>();
        long count = 0;
        for (HandleSet set : Iterables.concat(Lists.transform(spellings.get(), value -> sets(criterion, value)))) {
            count += sets.add(set) ? set.size() : 0;
            if (count >= bound || (count > SELECTIVE && sets.size() > 1)) {
                return Optional.empty();
            }
        }
        return Optional.of(List.copyOf(sets));
    }

    /** The values that the index may hold for a filter's, or empty if the filter can match what it does not hold. */
    private static Optional<List<String>> spellings(Criterion criterion, Lookup lookup) {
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
            return Optional.of(List.of(Terms.OWN_ORIGIN + path, value, path));
        }
        return Optional.of(List.of(value));
    }

    private Iterable<HandleSet> sets(Criterion criterion, String value) {
        String term = Terms.whole(criterion.key(), value);
        return Iterables.concat(
                exactly(Terms.shortened(criterion.key(), value)),
                criterion.prefix()
                        ? sorted.subMap(term, true, term + LAST_TEXT, true).values()
                        : exactly(term));
    }

    private List<HandleSet> exactly(String term) {
        HandleSet handles = byTerm.get(term);
        return handles == null ? List.of() : List.of(handles);
    }
}
