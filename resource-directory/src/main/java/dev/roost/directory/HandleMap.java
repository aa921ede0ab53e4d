package dev.roost.directory;

import com.google.common.collect.AbstractIterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Values by handle. Handles come in series, so pages of neighbours take a tenth of the memory of a map's entries.
 * Readers take no lock, and an iterator sees changes that lie ahead of it.
 */
public final class HandleMap<V> {
    private static final int PAGE = 64;

    private final Map<Long, AtomicReferenceArray<@Nullable V>> pages = new ConcurrentHashMap<>();
    private final NavigableSet<Long> pageNumbers = new ConcurrentSkipListSet<>();

    public @Nullable V get(long handle) {
        AtomicReferenceArray<@Nullable V> page = pages.get(handle / PAGE);
        return page == null ? null : page.get((int) (handle % PAGE));
    }

    public synchronized void put(long handle, V value) {
        pages.computeIfAbsent(handle / PAGE, number -> {
                    pageNumbers.add(number);
                    return new AtomicReferenceArray<>(PAGE);
                })
                .set((int) (handle % PAGE), value);
    }

    /** Returns what it held. */
    public synchronized @Nullable V remove(long handle) {
        AtomicReferenceArray<@Nullable V> page = pages.get(handle / PAGE);
        if (page == null) {
            return null;
        }
        V old = page.getAndSet((int) (handle % PAGE), null);
        if (IntStream.range(0, PAGE).allMatch(place -> page.get(place) == null)) {
            pages.remove(handle / PAGE);
            pageNumbers.remove(handle / PAGE);
        }
        return old;
    }

    /** The values of all higher handles, in ascending order. */
    public Iterable<V> above(long handle) {
        return () -> new AbstractIterator<>() {
            private long next = handle + 1;

            @Override
            protected @Nullable V computeNext() {
                while (true) {
                    if (next % PAGE == 0) {
                        Long number = pageNumbers.ceiling(next / PAGE);
                        if (number == null) {
                            return endOfData();
                        }
                        next = number * PAGE;
                    }
                    V value = get(next++);
                    if (value != null) {
                        return value;
                    }
                }
            }
        };
    }
}
