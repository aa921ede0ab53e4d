package dev.roost.broker.sql;

import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;

/** The statements that remove readings. Each removes a bounded number, since sensors wait for the same writer. */
public final class RetentionTables {
    private static final String SUPERSEDED =
            "NOT EXISTS (SELECT 1 FROM latest_readings l WHERE l.identity = readings.identity AND l.path = readings.path AND l.position = readings.id)";

    /** What a reading takes there beside its envelope, with its indexes. */
    private static final int POSTGRES_ROW_BYTES = 280;

    private RetentionTables() {}

    /** Notes that everything stored so far has arrived by this running time. */
    public static long mark(Sql sql, long runningTime) {
        sql.update(
                "INSERT INTO arrival_marks (position, running_time) VALUES (?, ?) ON CONFLICT DO NOTHING",
                FeedTables.end(sql),
                runningTime);
        return Progress.RUNNING_TIME.set(sql, runningTime);
    }

    /** The last position that is known to have arrived by this running time. */
    public static long arrivedBy(Sql sql, long runningTime) {
        return sql.find(
                        "SELECT position FROM arrival_marks WHERE running_time <= ? ORDER BY running_time DESC, position DESC LIMIT 1",
                        Row::number,
                        runningTime)
                .orElse(0L);
    }

    /** The bytes of the database that are in use. Freed pages stay in the file, and are used again. */
    public static long usedBytes(Sql sql) {
        if (sql.isShared()) {
            return estimatedBytes(sql);
        }
        return sql.find(
                        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
                        Row::number)
                .orElseThrow();
    }

    /** PostgreSQL cannot cheaply tell how much of a table is free, so this counts readings, at the size of the newest. */
    private static long estimatedBytes(Sql sql) {
        long envelope = sql.find(
                        "SELECT COALESCE(AVG(length(envelope)), 0) FROM (SELECT envelope FROM readings ORDER BY id DESC LIMIT 1000) AS newest",
                        Row::number)
                .orElseThrow();
        return (FeedTables.end(sql) - Progress.SWEPT.get(sql)) * (envelope + POSTGRES_ROW_BYTES);
    }

    /** Removes the readings above one position and up to another, but for each topic's latest. */
    public static long sweep(Sql sql, long after, long through) {
        sql.update("DELETE FROM readings WHERE id > ? AND id <= ? AND " + SUPERSEDED, after, through);
        // What is spared may have lost the link that led to it.
        sql.update("UPDATE readings SET marked = TRUE WHERE id > ? AND id <= ?", after, through);
        sql.update("DELETE FROM arrival_marks WHERE position < ?", through);
        return Progress.SWEPT.set(sql, through);
    }

    /** A reading that a sweep left in place, and whether its topic has had a later one since. */
    public record Spared(long position, boolean superseded) {}

    public static List<Spared> spared(Sql sql, long after, long swept, int limit) {
        return sql.list(
                "SELECT id, " + SUPERSEDED + " FROM readings WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
                row -> new Spared(row.number(), row.flag()),
                after,
                swept,
                limit);
    }

    public static int remove(Sql sql, List<Long> positions) {
        return positions.stream()
                .mapToInt(position -> sql.update("DELETE FROM readings WHERE id = ?", position))
                .sum();
    }

    /** Hides a device's readings up to the one at this position. */
    static void hide(Sql sql, Identity identity, long last) {
        Object key = identity.toBytes();
        sql.update("DELETE FROM latest_readings WHERE identity = ?", key);
        sql.update("""
                INSERT INTO deleted_histories (identity, last_position) SELECT identity, id FROM readings WHERE id = ?
                ON CONFLICT (identity) DO UPDATE SET last_position = excluded.last_position""", last);
    }

    public static Optional<Identity> anyDeleted(Sql sql) {
        return sql.find("SELECT identity FROM deleted_histories LIMIT 1", row -> Identity.fromBytes(row.bytes()));
    }

    /** For when the last hidden reading is gone. */
    public static int endDeletion(Sql sql, Identity identity) {
        return sql.update("DELETE FROM deleted_histories WHERE identity = ?", identity.toBytes());
    }
}
