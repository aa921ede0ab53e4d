package dev.roost.broker.sql;

import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The log of readings, and the pointer to each topic's latest. */
public final class ReadingTables {
    static final String COLUMNS = "path, sequence, received_at, content_format, envelope";
    static final String NOT_DELETED =
            "NOT EXISTS (SELECT 1 FROM deleted_histories d WHERE d.identity = readings.identity AND d.last_sequence >= readings.sequence)";

    private static final String SELECT = "SELECT " + COLUMNS + " FROM readings WHERE identity = ? ";

    private ReadingTables() {}

    /** Returns true if it is its topic's first. */
    public static boolean append(Sql sql, StoredReading reading) {
        byte[] identity = reading.identity().toBytes();
        sql.update(
                "INSERT INTO readings (identity, sequence, path, received_at, content_format, envelope) VALUES (?, ?, ?, ?, ?, ?)",
                identity,
                reading.sequence(),
                reading.path(),
                reading.receivedAt().toEpochMilli(),
                reading.contentFormat(),
                reading.envelope());
        if (sql.update(
                        "UPDATE latest_readings SET sequence = ? WHERE identity = ? AND path = ?",
                        reading.sequence(),
                        identity,
                        reading.path())
                > 0) {
            return false;
        }
        sql.update(
                "INSERT INTO latest_readings (identity, path, sequence) VALUES (?, ?, ?)",
                identity,
                reading.path(),
                reading.sequence());
        return true;
    }

    public static Optional<StoredReading> latest(Sql sql, Identity identity, String path) {
        byte[] key = identity.toBytes();
        return sql.find(
                SELECT + "AND sequence = (SELECT sequence FROM latest_readings WHERE identity = ? AND path = ?)",
                row -> reading(identity, row),
                key,
                key,
                path);
    }

    /** The selected readings that follow a number in the selection's order; 0 is the start. */
    public static List<StoredReading> after(Sql sql, Selection selection, long after, int limit) {
        boolean newest = selection.order() == Selection.Order.NEWEST;
        String path = selection.path().orElse("");
        return sql.list(
                SELECT
                        + "AND sequence > ? AND sequence < ? AND received_at >= ? AND received_at < ? AND (? = '' OR path = ?) AND "
                        + NOT_DELETED + " ORDER BY sequence " + (newest ? "DESC" : "ASC") + " LIMIT ?",
                row -> reading(selection.identity(), row),
                selection.identity().toBytes(),
                newest ? 0 : after,
                newest && after > 0 ? after : Long.MAX_VALUE,
                selection.from().map(ReadingTables::nextMillisecond).orElse(Long.MIN_VALUE),
                selection.to().map(ReadingTables::nextMillisecond).orElse(Long.MAX_VALUE),
                path,
                path,
                limit);
    }

    private static long nextMillisecond(Instant time) {
        return time.plusNanos(999_999).toEpochMilli();
    }

    static StoredReading reading(Identity identity, Row row) {
        return new StoredReading(
                identity,
                row.text(),
                row.number(),
                Instant.ofEpochMilli(row.number()),
                (int) row.number(),
                row.bytes());
    }
}
