package dev.roost.broker.sql;

import dev.roost.broker.StoredReading;
import dev.roost.broker.feed.Cursor;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import java.util.Optional;
import java.util.function.Predicate;

/** The log of readings by position, and the gateway's runs. */
public final class FeedTables {
    /** The series from which positions come. */
    static final String POSITIONS = "position";

    private FeedTables() {}

    /** The last position given out, even if its reading is gone. */
    public static long end(Sql sql) {
        return sql.find("SELECT last_given FROM serials WHERE name = ?", Row::number, POSITIONS)
                .orElseThrow();
    }

    /** Visits the readings above one position and up to another, for as long as the visitor returns true. */
    public static void scan(Sql sql, long after, long through, Predicate<StoredReading> visitor) {
        sql.scan(
                "SELECT " + ReadingTables.COLUMNS + " FROM readings WHERE id > ? AND id <= ? AND "
                        + ReadingTables.NOT_DELETED + " ORDER BY id",
                row -> visitor.test(ReadingTables.reading(row)),
                after,
                through);
    }

    /** Records a start of the gateway, and returns its number: the time, unless the clock has gone back. */
    public static long beginRun(Sql sql, long now, long position) {
        long run = Math.max(
                now,
                1
                        + sql.find("SELECT COALESCE(MAX(run), 0) FROM feed_runs", Row::number)
                                .orElseThrow());
        sql.update("INSERT INTO feed_runs (run, position) VALUES (?, ?)", run, position);
        return run;
    }

    /** The first cursor of the latest run, if there has been one. */
    public static Optional<Cursor> latestRun(Sql sql) {
        return sql.find(
                "SELECT run, position FROM feed_runs ORDER BY run DESC LIMIT 1",
                row -> new Cursor(row.number(), row.number()));
    }

    /** The last position before the first run that is later than this one. */
    public static Optional<Long> endOfRun(Sql sql, long run) {
        return sql.find("SELECT position FROM feed_runs WHERE run > ? ORDER BY run LIMIT 1", Row::number, run);
    }
}
