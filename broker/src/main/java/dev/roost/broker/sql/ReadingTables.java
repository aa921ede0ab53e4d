package dev.roost.broker.sql;

import dev.roost.broker.StoredReading;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The log of readings, and the pointer to each topic's latest. */
public final class ReadingTables {
    private static final String SELECT =
            "SELECT path, sequence, received_at, content_format, envelope FROM readings WHERE identity = ? ";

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

    public static List<StoredReading> after(Sql sql, Identity identity, long after, int limit) {
        return sql.list(
                SELECT + "AND sequence > ? ORDER BY sequence LIMIT ?",
                row -> reading(identity, row),
                identity.toBytes(),
                after,
                limit);
    }

    private static StoredReading reading(Identity identity, Row row) {
        return new StoredReading(
                identity,
                row.text(),
                row.number(),
                Instant.ofEpochMilli(row.number()),
                (int) row.number(),
                row.bytes());
    }
}
