package dev.roost.broker.feed;

import dev.roost.broker.StoredReading;
import dev.roost.broker.log.ReadingLog;
import dev.roost.broker.sql.FeedTables;
import dev.roost.broker.sql.Progress;
import dev.roost.store.Database;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Reads the stored readings in order. Nothing is queued for a consumer: it is only a position in the table. */
public final class Feed {
    private static final int BATCH_POSITIONS = 2000;
    private static final int BATCH_BYTES = 32 * 1024;

    private final Database database;
    private final ReadingLog log;
    private final long run;
    private final long startOfRun;

    /** What follows a position. */
    public sealed interface Next {}

    /** The wanted readings up to a position; there may be none. */
    public record Batch(List<StoredReading> entries, long through) implements Next {}

    /** Retention has removed what follows, up to this position. */
    public record Expired(long through) implements Next {}

    /** Make it before any reading can come. */
    public Feed(Database database, ReadingLog log, Clock clock) {
        this.database = database;
        this.log = log;
        long end = log.end();
        long now = clock.millis();
        // Gateways that share a database share a run, which only a restore ends.
        Cursor start = Database.await(database.write(sql -> FeedTables.latestRun(sql)
                .filter(latest -> database.isShared())
                .orElseGet(() -> new Cursor(FeedTables.beginRun(sql, now, end), end))));
        run = start.run();
        startOfRun = start.position();
    }

    /** The position of the last reading that is on disk. */
    public long end() {
        return log.end();
    }

    /** A number that no restore of the database brings back. */
    public long run() {
        return run;
    }

    /** The earliest position after which nothing has expired. */
    public long oldest() {
        return database.read(Progress.SWEPT::get);
    }

    public Cursor cursor(long position) {
        return new Cursor(run, position);
    }

    /**
     * Where a consumer goes on. That is before its cursor if this database was restored from a backup that ends
     * earlier, since the positions after the backup's end now belong to other readings.
     */
    public long resume(Cursor cursor) {
        long shared = database.read(sql -> cursor.run() == run
                ? FeedTables.end(sql)
                : FeedTables.endOfRun(sql, cursor.run()).orElse(startOfRun));
        return Math.min(cursor.position(), shared);
    }

    /** A bounded step, which stays at the position if nothing follows yet. */
    public Next after(long position, Predicate<StoredReading> wanted) {
        long through = Math.min(end(), position + BATCH_POSITIONS);
        if (through <= position) {
            return new Batch(List.of(), position);
        }
        return database.read(sql -> {
            List<StoredReading> entries = new ArrayList<>();
            AtomicInteger room = new AtomicInteger(BATCH_BYTES);
            FeedTables.scan(sql, position, through, entry -> {
                if (wanted.test(entry)) {
                    entries.add(entry);
                    room.addAndGet(-entry.envelope().length);
                }
                return room.get() > 0;
            });
            // Asked after the scan, so that a sweep in between cannot go unnoticed.
            long swept = Progress.SWEPT.get(sql);
            return swept > position
                    ? new Expired(swept)
                    : new Batch(
                            entries,
                            room.get() > 0
                                    ? through
                                    : entries.get(entries.size() - 1).position());
        });
    }
}
