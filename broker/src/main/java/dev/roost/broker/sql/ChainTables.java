package dev.roost.broker.sql;

import com.google.common.collect.ObjectArrays;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The log of readings as one chain for each device, and the checkpoint of each topic's latest. */
public final class ChainTables {
    private static final String MARKS = "SELECT id FROM readings WHERE identity = ? AND marked AND ";
    private static final String AFTER = " FROM readings WHERE id > ? AND " + ReadingTables.NOT_DELETED + " ORDER BY id";
    private static final int COLUMNS_APPENDED = 11;
    private static final int STRETCHES_REMOVED_AT_ONCE = 8;

    private ChainTables() {}

    /** A row of the log. The previous position is 0 at the start of a chain. */
    public record Link(long previous, boolean marked, StoredReading reading, Counter counter) {}

    /** The position of a topic's latest reading. */
    public record Pointer(Identity identity, String path, long position) {}

    /** Appends links whose positions follow the end, unless the log ends elsewhere. Returns whether it did. */
    public static boolean append(Sql sql, long end, List<Link> links) {
        if (sql.update(
                        "UPDATE serials SET last_given = ? WHERE name = ? AND last_given = ?",
                        end + links.size(),
                        FeedTables.POSITIONS,
                        end)
                == 0) {
            return false;
        }
        List<Object> values = new ArrayList<>(COLUMNS_APPENDED * links.size());
        for (Link link : links) {
            StoredReading reading = link.reading();
            Collections.addAll(
                    values,
                    link.previous(),
                    link.marked(),
                    link.counter().fingerprint(),
                    reading.position(),
                    reading.identity().toBytes(),
                    reading.path(),
                    reading.protection().code(),
                    reading.sequence(),
                    reading.receivedAt().toEpochMilli(),
                    reading.contentFormat(),
                    reading.envelope());
        }
        sql.insertAll(
                "INSERT INTO readings (previous, marked, fingerprint, " + ReadingTables.COLUMNS + ")",
                COLUMNS_APPENDED,
                values);
        return true;
    }

    /** What a row says about its device. The time is in milliseconds since 1970. */
    public record Trace(long position, Identity identity, String path, Counter counter, long acceptedAt) {
        public static Trace of(StoredReading reading, Counter counter) {
            return new Trace(
                    reading.position(),
                    reading.identity(),
                    reading.path(),
                    counter,
                    reading.receivedAt().toEpochMilli());
        }
    }

    /** Visits what follows a position, in order. It reads no envelope, so a damaged one cannot stop a start. */
    public static void forEachTrace(Sql sql, long after, Consumer<Trace> visitor) {
        sql.load(
                "SELECT id, identity, path, sequence, fingerprint, received_at" + AFTER,
                row -> new Trace(
                        row.number(),
                        Identity.fromBytes(row.bytes()),
                        row.text(),
                        counter(row.number(), row),
                        row.number()),
                visitor,
                after);
    }

    private static Counter counter(long sequence, Row row) {
        return Counter.of(sequence, Objects.requireNonNullElse(row.bytesOrNull(), new byte[0]));
    }

    /** The same with whole readings, each with the counter that it left its device with. */
    public static void forEachAfter(Sql sql, long after, BiConsumer<StoredReading, Counter> visitor) {
        sql.forEach(
                "SELECT " + ReadingTables.COLUMNS + ", fingerprint" + AFTER,
                row -> {
                    StoredReading reading = ReadingTables.reading(row);
                    visitor.accept(reading, counter(reading.sequence(), row));
                },
                after);
    }

    public static void forEachLatest(Sql sql, Consumer<Pointer> visitor) {
        sql.load(
                "SELECT identity, path, position FROM latest_readings",
                row -> new Pointer(Identity.fromBytes(row.bytes()), row.text(), row.number()),
                visitor);
    }

    /** Leaves out the readings of a device that this same transaction has deleted. */
    public static void saveLatest(Sql sql, List<Pointer> pointers) {
        sql.updateEach("""
                INSERT INTO latest_readings (identity, path, position) SELECT ?, ?, ?
                WHERE NOT EXISTS (SELECT 1 FROM deleted_histories WHERE identity = ? AND last_position >= ?)
                ON CONFLICT (identity, path) DO UPDATE SET position = excluded.position""", pointers, latest -> {
            byte[] key = latest.identity().toBytes();
            return new Object[] {key, latest.path(), latest.position(), key, latest.position()};
        });
    }

    public static void dropLatestBelow(Sql sql, Identity identity, long position) {
        sql.update("DELETE FROM latest_readings WHERE identity = ? AND position < ?", identity.toBytes(), position);
    }

    /** The position of the device's next reading that the index knows. */
    public static Optional<Long> markAbove(Sql sql, Identity identity, long position) {
        return sql.find(MARKS + "id > ? ORDER BY identity, id LIMIT 1", Row::number, identity.toBytes(), position);
    }

    public static Optional<Long> markBelow(Sql sql, Identity identity, long position) {
        return sql.find(
                MARKS + "id < ? ORDER BY identity DESC, id DESC LIMIT 1", Row::number, identity.toBytes(), position);
    }

    /** The selected readings between two positions, newest first, on the chain that leads down from the top. */
    public static List<StoredReading> stretch(Sql sql, Selection selection, long top, long above, long below) {
        return sql.list(
                """
                WITH RECURSIVE chain (link) AS (
                    SELECT ? UNION ALL SELECT previous FROM chain JOIN readings ON id = link WHERE previous > ?)
                """ + "SELECT " + ReadingTables.COLUMNS + " FROM chain CROSS JOIN readings WHERE id = link AND "
                        + ReadingTables.SELECTED + " ORDER BY link DESC",
                ReadingTables::reading,
                ObjectArrays.concat(
                        new Object[] {top, above}, ReadingTables.selected(selection, above, below), Object.class));
    }

    /** The position up to which a device's readings were deleted, or 0. */
    public static long deletedThrough(Sql sql, Identity identity) {
        return sql.find(
                        "SELECT last_position FROM deleted_histories WHERE identity = ?",
                        Row::number,
                        identity.toBytes())
                .orElse(0L);
    }

    /** Hides all of a device's readings at once, and leaves them to {@link #removeDeleted}. */
    public static void hide(Sql sql, Identity identity, long head) {
        sql.update("UPDATE readings SET marked = TRUE WHERE id = ?", head);
        RetentionTables.hide(sql, identity, head);
    }

    /** Takes the oldest stretches first, so that no link is left without a mark above it. */
    public static int removeDeleted(Sql sql, Identity identity) {
        return sql.update(
                "WITH RECURSIVE chain (link) AS (SELECT id FROM (" + MARKS + "id <= ? ORDER BY id LIMIT ?) AS oldest"
                        + " UNION SELECT previous FROM chain JOIN readings ON id = link)"
                        + " DELETE FROM readings WHERE id IN (SELECT link FROM chain)",
                identity.toBytes(),
                deletedThrough(sql, identity),
                STRETCHES_REMOVED_AT_ONCE);
    }
}
