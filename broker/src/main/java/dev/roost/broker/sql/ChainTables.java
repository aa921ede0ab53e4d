package dev.roost.broker.sql;

import com.google.common.collect.ObjectArrays;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The log of readings as one chain for each device, and the checkpoint of each topic's latest. */
public final class ChainTables {
    private static final String MARKS = "SELECT id, sequence FROM readings WHERE identity = ? AND marked AND ";
    private static final int STRETCHES_REMOVED_AT_ONCE = 8;

    private ChainTables() {}

    /** A row of the log. The previous position is 0 at the start of a chain. */
    public record Link(long position, long previous, boolean marked, StoredReading reading, Counter counter) {
        public LoggedCounter logged() {
            return new LoggedCounter(
                    position,
                    reading.identity(),
                    reading.path(),
                    counter,
                    reading.receivedAt().toEpochMilli());
        }
    }

    /** A reading that the index knows. */
    public record Mark(long position, long sequence) {}

    /** Takes the position of a topic's latest reading. */
    public interface PointerVisitor {
        void visit(Identity identity, String path, long position);
    }

    /** The links take the next positions, in order. */
    public static void append(Sql sql, List<Link> links) {
        sql.takeSerials(FeedTables.POSITIONS, links.size());
        sql.updateEach(
                "INSERT INTO readings (id, previous, marked, identity, fingerprint, " + ReadingTables.COLUMNS
                        + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                links,
                link -> new Object[] {
                    link.position(),
                    link.previous(),
                    link.marked(),
                    link.reading().identity().toBytes(),
                    link.counter().fingerprint(),
                    link.reading().path(),
                    link.reading().sequence(),
                    link.reading().receivedAt().toEpochMilli(),
                    link.reading().contentFormat(),
                    link.reading().envelope()
                });
    }

    /** Visits what follows a position, in order. */
    public static void forEachCounter(Sql sql, long after, Consumer<LoggedCounter> visitor) {
        sql.forEach(
                "SELECT id, identity, path, sequence, fingerprint, received_at FROM readings WHERE id > ? AND "
                        + ReadingTables.NOT_DELETED + " ORDER BY id",
                row -> visitor.accept(new LoggedCounter(
                        row.number(),
                        Identity.fromBytes(row.bytes()),
                        row.text(),
                        Counter.of(row.number(), row.bytes()),
                        row.number())),
                after);
    }

    public static void forEachLatest(Sql sql, PointerVisitor visitor) {
        sql.forEach(
                "SELECT identity, path, position FROM latest_readings",
                row -> visitor.visit(Identity.fromBytes(row.bytes()), row.text(), row.number()));
    }

    /** Does nothing for a device that this same transaction has deleted. */
    public static void saveLatest(Sql sql, Identity identity, Map<String, Long> positions) {
        byte[] key = identity.toBytes();
        positions.forEach((path, position) -> sql.update("""
                INSERT INTO latest_readings (identity, path, position) SELECT identity, ?, ? FROM devices WHERE identity = ?
                ON CONFLICT (identity, path) DO UPDATE SET position = excluded.position""", path, position, key));
    }

    public static void dropLatestBelow(Sql sql, Identity identity, long position) {
        sql.update("DELETE FROM latest_readings WHERE identity = ? AND position < ?", identity.toBytes(), position);
    }

    public static Optional<Mark> markAbove(Sql sql, Identity identity, long sequence) {
        return sql.find(
                MARKS + "sequence > ? ORDER BY sequence LIMIT 1", ChainTables::mark, identity.toBytes(), sequence);
    }

    public static Optional<Mark> markBelow(Sql sql, Identity identity, long sequence) {
        return sql.find(
                MARKS + "sequence < ? ORDER BY sequence DESC LIMIT 1", ChainTables::mark, identity.toBytes(), sequence);
    }

    /** The selected readings between two numbers, newest first, on the chain that leads down from a position. */
    public static List<StoredReading> stretch(Sql sql, Selection selection, long top, long above, long below) {
        return sql.list(
                """
                WITH RECURSIVE chain (link) AS (
                    SELECT ? UNION ALL SELECT previous FROM chain JOIN readings ON id = link WHERE sequence > ?)
                """ + "SELECT " + ReadingTables.COLUMNS + " FROM chain CROSS JOIN readings ON id = link WHERE "
                        + ReadingTables.SELECTED + " ORDER BY sequence DESC",
                row -> ReadingTables.reading(selection.identity(), row),
                ObjectArrays.concat(
                        new Object[] {top, above}, ReadingTables.selected(selection, above, below), Object.class));
    }

    /** The number up to which a device's readings were deleted, or 0. */
    public static long deletedThrough(Sql sql, Identity identity) {
        return sql.find(
                        "SELECT last_sequence FROM deleted_histories WHERE identity = ?",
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
                "WITH RECURSIVE chain (link) AS (SELECT id FROM (" + MARKS + "sequence <= ? ORDER BY sequence LIMIT ?)"
                        + " UNION SELECT previous FROM chain JOIN readings ON id = link)"
                        + " DELETE FROM readings WHERE id IN (SELECT link FROM chain)",
                identity.toBytes(),
                deletedThrough(sql, identity),
                STRETCHES_REMOVED_AT_ONCE);
    }

    private static Mark mark(Row row) {
        return new Mark(row.number(), row.number());
    }
}
