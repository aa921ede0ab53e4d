package dev.roost.registry.sql;

import dev.roost.registry.PendingDevice;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table of strangers who wait for an operator. */
public final class PendingTable {
    private static final String SELECT = "SELECT identity, curve, kit, last_seen_at FROM pending_devices";

    private PendingTable() {}

    /** Adds or refreshes a stranger, and drops the longest silent beyond the limit. Returns how many it dropped. */
    public static int add(Sql sql, DeviceKey key, @Nullable Identity kit, long now, int limit) {
        byte[] identity = key.identity().toBytes();
        sql.update("""
                INSERT INTO pending_devices (identity, key_hash, curve, kit, last_seen_at) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (identity) DO UPDATE SET kit = excluded.kit, last_seen_at = excluded.last_seen_at""", identity, DeviceTables.hash(key), key.curve(), DeviceTables.bytesOrNull(kit), now);
        long excess = count(sql) - limit;
        if (excess <= 0) {
            return 0;
        }
        return sql.update("""
                DELETE FROM pending_devices WHERE identity IN
                    (SELECT identity FROM pending_devices WHERE identity <> ? ORDER BY last_seen_at LIMIT ?)""", identity, excess);
    }

    public static long count(Sql sql) {
        return sql.find("SELECT count(*) FROM pending_devices", Row::number).orElseThrow();
    }

    public static Optional<PendingDevice> find(Sql sql, Identity identity) {
        return sql.find(SELECT + " WHERE identity = ?", PendingTable::read, (Object) identity.toBytes());
    }

    public static List<PendingDevice> all(Sql sql) {
        return sql.list(SELECT, PendingTable::read);
    }

    private static PendingDevice read(Row row) {
        return new PendingDevice(
                DeviceTables.identity(row),
                row.text(),
                DeviceTables.identityOrNull(row),
                Instant.ofEpochMilli(row.number()));
    }

    /** Ties a pending device's key to it, so that revoking it also shuts out that key under another identity. */
    public static void claimKey(Sql sql, Identity identity) {
        sql.update("""
                INSERT INTO key_owners (key_hash, identity) SELECT key_hash, identity FROM pending_devices WHERE identity = ?
                ON CONFLICT DO NOTHING""", (Object) identity.toBytes());
    }

    /** Returns whether it was pending. */
    public static boolean remove(Sql sql, Identity identity) {
        return sql.update("DELETE FROM pending_devices WHERE identity = ?", (Object) identity.toBytes()) > 0;
    }
}
