package dev.roost.registry.sql;

import dev.roost.registry.PendingDevice;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.time.Instant;
import java.util.Optional;

/** The table of strangers who wait for an operator. */
public final class PendingTable {
    private PendingTable() {}

    /** Adds or refreshes a stranger, and drops the longest silent beyond the limit. Returns how many it dropped. */
    public static int add(Sql sql, DeviceKey key, long now, int limit) {
        byte[] identity = key.identity().toBytes();
        sql.update("""
                INSERT INTO pending_devices (identity, key_hash, curve, last_seen_at) VALUES (?, ?, ?, ?)
                ON CONFLICT (identity) DO UPDATE SET last_seen_at = excluded.last_seen_at""", identity, DeviceTables.hash(key), key.curve(), now);
        long excess =
                sql.find("SELECT count(*) FROM pending_devices", Row::number).orElseThrow() - limit;
        if (excess <= 0) {
            return 0;
        }
        return sql.update("""
                DELETE FROM pending_devices WHERE identity IN
                    (SELECT identity FROM pending_devices WHERE identity <> ? ORDER BY last_seen_at LIMIT ?)""", identity, excess);
    }

    public static Optional<PendingDevice> find(Sql sql, Identity identity) {
        return sql.find(
                "SELECT curve, last_seen_at FROM pending_devices WHERE identity = ?",
                row -> new PendingDevice(identity, row.text(), Instant.ofEpochMilli(row.number())),
                (Object) identity.toBytes());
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
