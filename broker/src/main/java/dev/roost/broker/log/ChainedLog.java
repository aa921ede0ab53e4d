package dev.roost.broker.log;

import com.google.common.collect.Maps;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.broker.feed.Entry;
import dev.roost.broker.sql.ChainTables;
import dev.roost.broker.sql.FeedTables;
import dev.roost.broker.sql.LoggedCounter;
import dev.roost.broker.sql.ReadingTables;
import dev.roost.registry.DeviceRegistry;
import dev.roost.store.Bulk;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * The log of a gateway that has its database to itself. Storing a reading only appends a row, whatever the size of
 * the fleet: the row holds the counter and points to the device's previous reading, and the tables of counters and of
 * latest readings are a {@link Checkpoint} that the log brings up to date at each start.
 */
public final class ChainedLog implements ReadingLog {
    /** One reading in so many enters the index, so that a query need follow only a short stretch of a chain. */
    private static final int MARK_ONE_IN = 32;

    private final Map<Identity, Trail> trails = new ConcurrentHashMap<>();
    private final List<Consumer<StoredReading>> listeners = new CopyOnWriteArrayList<>();
    private final Bulk<Entry, Appended> appender = this::appendAll;
    private final Database database;
    private final DeviceRegistry registry;
    private final Checkpoint checkpoint;
    private volatile long end;

    /** Raises the registry's counters to what the log holds. */
    public ChainedLog(Database database, DeviceRegistry registry) {
        this.database = database;
        this.registry = registry;
        checkpoint = new Checkpoint(database, registry, trails);
        end = database.read(sql -> {
            ChainTables.forEachLatest(sql, this::point);
            ChainTables.forEachCounter(sql, checkpoint.position(), this::take);
            return FeedTables.end(sql);
        });
        registry.onDelete((sql, identity) -> ChainTables.hide(sql, identity, head(identity)));
        registry.afterDelete(trails::remove);
    }

    @Override
    public CompletableFuture<Appended> append(Entry entry) {
        return database.write(appender, entry);
    }

    private List<Appended> appendAll(Sql sql, List<Entry> entries) {
        recoverUnreportedCommit(sql);
        List<Appended> results = new ArrayList<>(entries.size());
        List<ChainTables.Link> links = new ArrayList<>(entries.size());
        Map<Identity, ChainTables.Link> heads = Maps.newHashMapWithExpectedSize(entries.size());
        for (Entry entry : entries) {
            StoredReading reading = entry.reading();
            ChainTables.Link earlier = heads.get(reading.identity());
            long last = earlier == null
                    ? lastSequence(reading.identity())
                    : earlier.reading().sequence();
            if (reading.sequence() <= last) {
                results.add(Appended.BEHIND);
                continue;
            }
            Trail trail = trails.get(reading.identity());
            long previous = earlier != null ? earlier.position() : trail == null ? 0 : trail.head();
            boolean marked = ThreadLocalRandom.current().nextInt(MARK_ONE_IN) == 0;
            ChainTables.Link link =
                    new ChainTables.Link(end + links.size() + 1, previous, marked, reading, entry.counter());
            links.add(link);
            heads.put(reading.identity(), link);
            results.add(trail == null || trail.latest(reading.path()) == 0 ? Appended.FIRST_OF_TOPIC : Appended.STORED);
        }
        ChainTables.append(sql, links);
        long newEnd = end + links.size();
        sql.afterCommit(() -> {
            end = newEnd;
            links.forEach(link -> take(link.logged()));
            links.forEach(link -> announce(link.reading()));
        });
        return results;
    }

    private long lastSequence(Identity identity) {
        return registry.find(identity)
                .map(device -> device.counter().sequence())
                .orElse(Long.MAX_VALUE);
    }

    /** A commit whose sync reported a failure may have reached the disk all the same. */
    private void recoverUnreportedCommit(Sql sql) {
        long known = end;
        long stored = FeedTables.end(sql);
        if (stored != known) {
            ChainTables.forEachCounter(sql, known, this::take);
            end = stored;
            FeedTables.scan(sql, known, stored, entry -> {
                announce(entry.reading());
                return true;
            });
        }
    }

    private void take(LoggedCounter logged) {
        registry.raise(logged.identity(), logged.counter(), logged.acceptedAt());
        point(logged.identity(), logged.path(), logged.position());
    }

    private void point(Identity identity, String path, long position) {
        Trail trail = trails.get(identity);
        if (trail != null) {
            trail.note(path, position);
            return;
        }
        // Under the registry's own object, so that a million devices do not hold each identity twice.
        registry.find(identity)
                .ifPresent(device -> trails.computeIfAbsent(device.identity(), first -> new Trail())
                        .note(path, position));
    }

    private void announce(StoredReading reading) {
        listeners.forEach(listener -> listener.accept(reading));
    }

    private long head(Identity identity) {
        Trail trail = trails.get(identity);
        return trail == null ? 0 : trail.head();
    }

    @Override
    public Optional<StoredReading> latest(Identity identity, String path) {
        return Optional.ofNullable(trails.get(identity))
                .flatMap(trail -> database.read(sql -> ReadingTables.at(sql, identity, trail.latest(path))));
    }

    @Override
    public List<StoredReading> after(Selection selection, long after, int limit) {
        long head = head(selection.identity());
        return database.read(sql -> new ChainWalk(sql, selection, head).after(after, limit));
    }

    @Override
    public void onReading(Consumer<StoredReading> listener) {
        listeners.add(listener);
    }

    @Override
    public long end() {
        return end;
    }

    @Override
    public void release(long position) {
        checkpoint.cover(position, this::settledEnd);
    }

    @Override
    public void maintain() {
        checkpoint.advanceIfDue(end, this::settledEnd);
    }

    /** Asked on the writer's thread, where memory holds every reading up to the end. */
    private long settledEnd() {
        return Database.await(database.write(sql -> end));
    }

    @Override
    public int removeDeleted(Sql sql, Identity identity) {
        return ChainTables.removeDeleted(sql, identity);
    }
}
