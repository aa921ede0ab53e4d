package dev.roost.registry.sql;

import dev.roost.registry.PendingDevice;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table of strangers who wait for an operator. */
public final class PendingTable {
    private static final String SELECT = "SELECT identity, curve, kit, last_seen_at FROM pending_devices";

    private static final int SUBNET_BYTES = 8;

    private PendingTable() {}

    /**
     * Adds or refreshes a stranger. Past the limit a tenth must go, and crowds go first: the extra entries of a port,
     * then those of a host, then the longest silent. Returns how many went.
     */
    public static int add(Sql sql, DeviceKey key, @Nullable Identity kit, InetSocketAddress from, long now, int limit) {
        sql.update(
                """
                INSERT INTO pending_devices (identity, key_hash, curve, kit, host, port, last_seen_at) VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (identity) DO UPDATE
                SET kit = excluded.kit, host = excluded.host, port = excluded.port, last_seen_at = excluded.last_seen_at""",
                key.identity().toBytes(),
                DeviceTables.hash(key),
                key.curve(),
                DeviceTables.bytesOrNull(kit),
                host(from),
                from.getPort(),
                now);
        long excess = count(sql) - limit;
        if (excess <= 0) {
            return 0;
        }
        return sql.update("""
                DELETE FROM pending_devices WHERE identity IN (SELECT identity FROM pending_devices ORDER BY
                    row_number() OVER (PARTITION BY host, port ORDER BY last_seen_at DESC) DESC,
                    row_number() OVER (PARTITION BY host ORDER BY last_seen_at DESC) DESC,
                    last_seen_at LIMIT ?)""", excess + limit / 10);
    }

    /** An IPv6 host can take any address of its subnet, so those count as one. */
    private static String host(InetSocketAddress from) {
        byte[] address = from.getAddress().getAddress();
        return HexFormat.of().formatHex(address, 0, Math.min(address.length, SUBNET_BYTES));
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

    /** The list is short, and the others may be many. */
    public static void removeAdmitted(Sql sql, List<Identity> admitted) {
        Set<Identity> pending = Set.copyOf(sql.list("SELECT identity FROM pending_devices", DeviceTables::identity));
        admitted.stream().filter(pending::contains).forEach(identity -> remove(sql, identity));
    }
}
