package dev.roost.broker.sql;

import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Protection;
import java.time.Instant;
import java.util.Optional;

/** What every query of the log of readings has in common. */
public final class ReadingTables {
    static final String COLUMNS = "id, identity, path, protection, sequence, received_at, content_format, envelope";
    static final String NOT_DELETED =
            "NOT EXISTS (SELECT 1 FROM deleted_histories d WHERE d.identity = readings.identity AND d.last_position >= readings.id)";

    /** For a row that a chain has led to. Its parameters are what {@link #selected} gives. */
    static final String SELECTED =
            "link > ? AND link < ? AND received_at >= ? AND received_at < ? AND (? = '' OR path = ?)";

    private ReadingTables() {}

    public static Optional<StoredReading> at(Sql sql, long position) {
        return sql.find("SELECT " + COLUMNS + " FROM readings WHERE id = ?", ReadingTables::reading, position);
    }

    static Object[] selected(Selection selection, long above, long below) {
        String path = selection.path().orElse("");
        return new Object[] {
            above,
            below,
            selection.from().map(ReadingTables::nextMillisecond).orElse(Long.MIN_VALUE),
            selection.to().map(ReadingTables::nextMillisecond).orElse(Long.MAX_VALUE),
            path,
            path
        };
    }

    private static long nextMillisecond(Instant time) {
        return time.plusNanos(999_999).toEpochMilli();
    }

    static StoredReading reading(Row row) {
        return new StoredReading(
                row.number(),
                Identity.fromBytes(row.bytes()),
                row.text(),
                Protection.withCode(row.number()),
                row.number(),
                Instant.ofEpochMilli(row.number()),
                (int) row.number(),
                row.bytes());
    }
}
