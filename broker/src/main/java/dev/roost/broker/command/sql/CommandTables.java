package dev.roost.broker.command.sql;

import dev.roost.broker.command.CommandState;
import dev.roost.broker.command.StoredCommand;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Instructions;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The commands, and each device's highest command number. */
public final class CommandTables {
    private static final String COLUMNS =
            "number, instruction, state, queued_after, queued_at, expires_at, delivered_at, finished_at, result";
    private static final String OF_DEVICE = "SELECT " + COLUMNS + " FROM commands WHERE identity = ?";
    private static final String LATE = "state = 'queued' AND expires_at <= ?";
    private static final String OLD = "finished_at IS NOT NULL AND finished_at < ?";

    private static final String CHANGED = "commands";

    private CommandTables() {}

    /** Hears whose commands other gateways have changed. */
    public static void follow(Database database, BiConsumer<Sql, Identity> visitor) {
        database.follow(
                CHANGED, (sql, devices) -> devices.forEach(device -> visitor.accept(sql, Identity.fromBytes(device))));
    }

    public static long lastNumber(Sql sql, Identity device) {
        return sql.find("SELECT last_number FROM command_counters WHERE identity = ?", Row::number, device.toBytes())
                .orElse(0L);
    }

    public static void raiseLastNumber(Sql sql, Identity device, long number) {
        sql.update("""
                INSERT INTO command_counters (identity, last_number) VALUES (?, ?)
                ON CONFLICT (identity) DO UPDATE SET last_number = excluded.last_number
                WHERE command_counters.last_number < excluded.last_number
                """, device.toBytes(), number);
    }

    public static void save(Sql sql, Identity device, StoredCommand command) {
        sql.changed(CHANGED, device.toBytes());
        sql.update(
                "INSERT INTO commands (identity, " + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                        + " ON CONFLICT (identity, number) DO UPDATE SET state = excluded.state,"
                        + " delivered_at = excluded.delivered_at, finished_at = excluded.finished_at,"
                        + " result = excluded.result",
                device.toBytes(),
                command.number(),
                Instructions.encode(command.instruction()),
                command.state().toString(),
                command.queuedAfter(),
                command.queuedAt().toEpochMilli(),
                command.expiresAt().toEpochMilli(),
                command.deliveredAt().map(Instant::toEpochMilli).orElse(null),
                command.finishedAt().map(Instant::toEpochMilli).orElse(null),
                command.result().orElse(null));
    }

    public static Optional<StoredCommand> find(Sql sql, Identity device, long number) {
        return sql.find(OF_DEVICE + " AND number = ?", CommandTables::read, device.toBytes(), number);
    }

    /** Oldest first. */
    public static List<StoredCommand> unfinished(Sql sql, Identity device) {
        return sql.list(OF_DEVICE + " AND finished_at IS NULL ORDER BY number", CommandTables::read, device.toBytes());
    }

    public static void forEachUnfinished(Sql sql, BiConsumer<Identity, StoredCommand> visitor) {
        sql.forEach(
                "SELECT identity, " + COLUMNS + " FROM commands WHERE finished_at IS NULL",
                row -> visitor.accept(Identity.fromBytes(row.bytes()), read(row)));
    }

    /** Newest first. */
    public static List<StoredCommand> below(Sql sql, Identity device, long number, int limit) {
        return sql.list(
                OF_DEVICE + " AND number < ? ORDER BY number DESC LIMIT ?",
                CommandTables::read,
                device.toBytes(),
                number,
                limit);
    }

    public static void keepNewestFinished(Sql sql, Identity device, int count) {
        sql.update("""
                DELETE FROM commands WHERE identity = ? AND finished_at IS NOT NULL AND number <= (
                    SELECT number FROM commands WHERE identity = ? AND finished_at IS NOT NULL
                    ORDER BY number DESC LIMIT 1 OFFSET ?)
                """, device.toBytes(), device.toBytes(), count);
    }

    public static boolean needsTidying(Sql sql, Instant now, Instant oldestKept) {
        return sql.find(
                        "SELECT EXISTS (SELECT 1 FROM commands WHERE " + LATE + ")"
                                + " OR EXISTS (SELECT 1 FROM commands WHERE " + OLD + ")",
                        Row::flag,
                        now.toEpochMilli(),
                        oldestKept.toEpochMilli())
                .orElseThrow();
    }

    /** Writes down expiries, and deletes old commands. Returns the number of changes. */
    public static int tidy(Sql sql, Instant now, Instant oldestKept) {
        return sql.update(
                        "UPDATE commands SET state = 'expired', finished_at = expires_at WHERE " + LATE,
                        now.toEpochMilli())
                + sql.update("DELETE FROM commands WHERE " + OLD, oldestKept.toEpochMilli());
    }

    public static void deleteAll(Sql sql, Identity device) {
        sql.update("DELETE FROM commands WHERE identity = ?", device.toBytes());
    }

    private static StoredCommand read(Row row) {
        return new StoredCommand(
                row.number(),
                Instructions.decode(row.bytes()),
                CommandState.valueOf(row.text().toUpperCase(Locale.ROOT)),
                row.number(),
                Instant.ofEpochMilli(row.number()),
                Instant.ofEpochMilli(row.number()),
                timeIfAny(row.number()),
                timeIfAny(row.number()),
                Optional.ofNullable(row.textOrNull()));
    }

    /** A null reads as 0. */
    private static Optional<Instant> timeIfAny(long millis) {
        return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
    }
}
