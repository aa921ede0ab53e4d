package dev.roost.directory.signed;

import static java.util.Objects.requireNonNull;

import dev.roost.directory.Quota;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** One copy of each value that is in use, counted against a quota once. A fleet is made of few models. */
final class Shared<T> {
    private final Map<T, Use<T>> uses = new HashMap<>();
    private final Quota quota;
    private final ToLongFunction<T> weigher;

    private static final class Use<T> {
        final T value;
        int holders;

        Use(T value) {
            this.value = value;
        }
    }

    Shared(Quota quota, ToLongFunction<T> weigher) {
        this.quota = quota;
        this.weigher = weigher;
    }

    /** What taking this value would add to the quota. */
    synchronized long costOf(T value) {
        return uses.containsKey(value) ? 0 : weigher.applyAsLong(value);
    }

    synchronized T take(T value) {
        Use<T> use = uses.computeIfAbsent(value, Use::new);
        if (use.holders++ == 0) {
            quota.add(0, weigher.applyAsLong(value));
        }
        return use.value;
    }

    synchronized void giveBack(T value) {
        if (--requireNonNull(uses.get(value)).holders == 0) {
            uses.remove(value);
            quota.add(0, -weigher.applyAsLong(value));
        }
    }
}
