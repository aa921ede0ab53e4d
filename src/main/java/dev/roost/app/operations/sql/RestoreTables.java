package dev.roost.app.operations.sql;

import dev.roost.broker.command.CommandState;
import dev.roost.directory.Handles;
import dev.roost.store.Sql;
import java.nio.file.Path;
import java.time.Instant;

/** What a restore changes in a backup's database. */
public final class RestoreTables {
    private RestoreTables() {}

    /** Takes revocations and the numbers given out from a later database, and returns how many revocations were new. */
    public static int catchUp(Path restored, Path later) {
        try (DatabaseFile file = DatabaseFile.toChange(restored)) {
            file.update("ATTACH ? AS later", later.toUri() + "?mode=ro");
            file.update("BEGIN");
            file.update("""
                    UPDATE main.serials AS s SET last_given = l.last_given
                    FROM later.serials l WHERE l.name = s.name AND l.last_given > s.last_given""");
            int devices = file.update("""
                    INSERT INTO main.devices (identity, revoked, revoked_with_kit, name, location, kit)
                    SELECT identity, TRUE, revoked_with_kit, name, location, kit FROM later.devices WHERE revoked
                    ON CONFLICT (identity) DO UPDATE SET revoked = TRUE, revoked_with_kit = excluded.revoked_with_kit
                    WHERE NOT revoked OR (revoked_with_kit AND NOT excluded.revoked_with_kit)""");
            int kits = file.update("""
                    INSERT INTO main.kits (identity, revoked, name, location)
                    SELECT identity, TRUE, name, location FROM later.kits WHERE revoked
                    ON CONFLICT (identity) DO UPDATE SET revoked = TRUE WHERE NOT revoked""");
            file.update("""
                    INSERT OR IGNORE INTO main.counters (identity, sequence, fingerprint, accepted_at)
                    SELECT identity, sequence, fingerprint, accepted_at
                    FROM later.counters JOIN later.devices USING (identity) WHERE revoked""");
            // Without these two, a revoked key could come back with another O, or by leaving its kit out.
            file.update("""
                    INSERT OR IGNORE INTO main.key_owners (key_hash, identity)
                    SELECT key_hash, identity FROM later.key_owners JOIN later.devices USING (identity) WHERE revoked""");
            file.update("""
                    INSERT OR IGNORE INTO main.kit_members (kit, identity)
                    SELECT m.kit, m.identity FROM later.kit_members m JOIN later.kits k ON k.identity = m.kit
                    WHERE k.revoked""");
            // The later database has no row for a member that was deleted there.
            file.update("""
                    UPDATE main.devices AS d SET revoked = TRUE, revoked_with_kit = TRUE
                    WHERE NOT revoked AND kit IN (SELECT identity FROM later.kits WHERE revoked)
                        AND NOT EXISTS (SELECT 1 FROM later.devices l WHERE l.identity = d.identity)""");
            file.update(
                    "DELETE FROM main.applications WHERE identity NOT IN (SELECT identity FROM later.applications)");
            file.update("""
                    UPDATE main.applications AS a SET may_read = a.may_read AND l.may_read, may_own = a.may_own AND l.may_own
                    FROM later.applications l WHERE l.identity = a.identity""");
            file.update("""
                    UPDATE main.devices SET signatures_required = TRUE
                    WHERE identity IN (SELECT identity FROM later.devices WHERE signatures_required)""");
            file.update("""
                    DELETE FROM main.pre_shared_keys
                    WHERE (identity, sealed) NOT IN (SELECT identity, sealed FROM later.pre_shared_keys)""");
            file.update("COMMIT");
            return devices + kits;
        }
    }

    /** Leaves out the numbers of registrations and unsigned topics that may have been given since the backup. */
    public static void skipNumbers(Sql sql, int count) {
        sql.update("UPDATE serials SET last_given = last_given + ? WHERE name IN (?, 'topic')", count, Handles.SERIAL);
    }

    /** Any of them may have been cancelled since the backup, and an actuator must not act on that. */
    public static int cancelQueuedCommands(Sql sql, Instant now) {
        return sql.update(
                "UPDATE commands SET state = ?, finished_at = ?, result = ? WHERE state = ?",
                CommandState.CANCELLED.toString(),
                now.toEpochMilli(),
                "cancelled by a restore; it may have been carried out since the backup",
                CommandState.QUEUED.toString());
    }

    public static int revokeTokens(Sql sql) {
        return sql.update("DELETE FROM tokens");
    }
}
