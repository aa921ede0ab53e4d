package dev.roost.broker.log;

import com.google.common.collect.Maps;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.broker.sql.ChainTables;
import dev.roost.broker.sql.FeedTables;
import dev.roost.broker.sql.Progress;
import dev.roost.broker.sql.ReadingTables;
import dev.roost.registry.Device;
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
import org.jspecify.annotations.Nullable;

/**
 * The log of readings. Storing a reading only appends a row, whatever the size of
 * the fleet: the row holds the counter and points to the device's previous reading, and the tables of counters and of
 * latest readings are a {@link Checkpoint} that the log brings up to date at each start.
 */
public final class ChainedLog implements ReadingLog {
    /** One reading in so many enters the index, so that a query need follow only a short stretch of a chain. */
    private static final int MARK_ONE_IN = 32;

    private final Map<Identity, Trail> trails;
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
        trails = new ConcurrentHashMap<>(registry.all().size());
        checkpoint = new Checkpoint(database, registry, trails);
        end = database.read(sql -> {
            ChainTables.forEachLatest(sql, latest -> point(latest.identity(), latest.path(), latest.position()));
            ChainTables.forEachTrace(sql, checkpoint.position(), this::take);
            return FeedTables.end(sql);
        });
        registry.onDelete((sql, identity) -> ChainTables.hide(sql, identity, head(identity)));
        registry.afterDelete(trails::remove);
        database.followLog(this::catchUp);
    }

    @Override
    public CompletableFuture<Appended> append(Entry entry) {
        return database.write(appender, entry);
    }

    private List<Appended> appendAll(Sql sql, List<Entry> entries) {
        List<Appended> results = new ArrayList<>(entries.size());
        List<ChainTables.Link> links = new ArrayList<>(entries.size());
        Map<Identity, StoredReading> heads = Maps.newHashMapWithExpectedSize(entries.size());
        for (Entry entry : entries) {
            StoredReading reading = entry.reading().at(end + links.size() + 1);
            StoredReading earlier = heads.get(reading.identity());
            if (!isNext(reading, earlier)) {
                results.add(Appended.BEHIND);
                continue;
            }
            Trail trail = trails.get(reading.identity());
            long previous = earlier != null ? earlier.position() : trail == null ? 0 : trail.head();
            links.add(new ChainTables.Link(
                    previous, ThreadLocalRandom.current().nextInt(MARK_ONE_IN) == 0, reading, entry.counter()));
            heads.put(reading.identity(), reading);
            results.add(trail == null || trail.latest(reading.path()) == 0 ? Appended.FIRST_OF_TOPIC : Appended.STORED);
        }
        if (!ChainTables.append(sql, end, links)) {
            // A commit whose sync reported a failure has reached the disk all the same.
            catchUp(sql);
            return appendAll(sql, entries);
        }
        long newEnd = end + links.size();
        sql.afterCommit(() -> {
            end = newEnd;
            links.forEach(link -> take(ChainTables.Trace.of(link.reading(), link.counter())));
            links.forEach(link -> announce(link.reading()));
        });
        return results;
    }

    private boolean isNext(StoredReading reading, @Nullable StoredReading earlier) {
        Optional<Device> device = registry.find(reading.identity()).filter(found -> !found.revoked());
        return device.isPresent()
                && (!reading.isSigned()
                        || reading.sequence()
                                > Math.max(
                                        device.get().counter().sequence(), earlier == null ? 0 : earlier.sequence()));
    }

    /** Takes the readings that are on disk but not yet in memory, as are those that other gateways have stored. */
    private void catchUp(Sql sql) {
        long known = end;
        long stored = FeedTables.end(sql);
        if (stored == known) {
            return;
        }
        if (stored < known || Progress.SWEPT.get(sql) > known) {
            throw database.abandon(
                    stored < known
                            ? "the database has lost readings"
                            : "retention has removed readings that this gateway had not seen");
        }
        ChainTables.forEachAfter(sql, known, (reading, counter) -> {
            take(ChainTables.Trace.of(reading, counter));
            end = reading.position();
            announce(reading);
        });
        end = stored;
    }

    private void take(ChainTables.Trace trace) {
        registry.raise(trace.identity(), trace.counter(), trace.acceptedAt());
        point(trace.identity(), trace.path(), trace.position());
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
                .flatMap(trail -> database.read(sql -> ReadingTables.at(sql, trail.latest(path))));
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
