package dev.roost.store;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * How gateways that share a database keep their memory in step. Writers take turns at one lock, and each first reads
 * what those before it have changed. So every write is judged on the present state, and positions commit in order.
 */
final class Changes {
    private static final int KEPT = 2_000_000;
    private static final int TRIMMED_AT_ONCE = 10_000;

    /** Tells this process's own notifications from the others'. */
    final String author = UUID.randomUUID().toString();

    private final Map<String, Follower> followers = new LinkedHashMap<>();
    private final List<Consumer<Sql>> logFollowers = new ArrayList<>();
    private final CompletableFuture<String> abandoned = new CompletableFuture<>();
    private volatile boolean following;
    private long seen;

    /** One thing that a transaction has changed. */
    record Change(String kind, byte[] subject) {}

    void follow(String kind, Follower follower) {
        followers.put(kind, follower);
    }

    void followLog(Consumer<Sql> follower) {
        logFollowers.add(follower);
    }

    /** Memory now holds the state that this connection sees. */
    void startFrom(Sql sql) {
        seen = last(sql);
        following = true;
    }

    CompletableFuture<String> abandoned() {
        return abandoned;
    }

    StoreException abandon(String cause) {
        abandoned.complete(cause + "; start this gateway again");
        return new StoreException(abandoned.join());
    }

    /** The lock comes first, since a transaction sees the moment of its first query. */
    void begin(Sql sql, boolean writes) {
        if (abandoned.isDone()) {
            throw new StoreException(abandoned.join());
        }
        if (writes) {
            sql.update("LOCK TABLE write_lock IN EXCLUSIVE MODE");
        }
        if (!following) {
            return;
        }
        long last = last(sql);
        if (last < seen || last - seen > KEPT) {
            throw abandon(
                    last < seen
                            ? "the database has gone back to an earlier state"
                            : "this gateway has missed too many changes");
        }
        if (last > seen) {
            ListMultimap<String, byte[]> changed = ArrayListMultimap.create();
            sql.forEach(
                    "SELECT DISTINCT kind, subject FROM changes WHERE id > ?",
                    row -> changed.put(row.text(), row.bytes()),
                    seen);
            followers.forEach((kind, follower) -> {
                if (changed.containsKey(kind)) {
                    follower.reload(sql, changed.get(kind));
                }
            });
            seen = last;
        }
        logFollowers.forEach(follower -> follower.accept(sql));
    }

    /** Writes down what the transaction has changed, and wakes the other gateways when it commits. */
    void publish(Sql sql) {
        List<Change> changes = sql.takeChanges();
        if (!changes.isEmpty()) {
            long last = sql.takeSerials("change", changes.size());
            long before = last - changes.size();
            AtomicLong id = new AtomicLong(before);
            sql.updateEach("INSERT INTO changes (id, kind, subject) VALUES (?, ?, ?)", changes, change ->
                    new Object[] {id.incrementAndGet(), change.kind, change.subject});
            if (before / TRIMMED_AT_ONCE != last / TRIMMED_AT_ONCE) {
                sql.update("DELETE FROM changes WHERE id <= ?", last - KEPT);
            }
            sql.afterCommit(() -> {
                if (following && seen == before) {
                    seen = last;
                }
            });
        }
        sql.forEach("SELECT pg_notify('roost', ?)", row -> {}, author);
    }

    private static long last(Sql sql) {
        return sql.find("SELECT last_given FROM serials WHERE name = 'change'", Row::number)
                .orElseThrow();
    }
}
