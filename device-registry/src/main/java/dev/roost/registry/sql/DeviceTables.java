package dev.roost.registry.sql;

import dev.roost.registry.Details;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceState;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Sha256;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The tables of devices, counters and key owners. */
public final class DeviceTables {
    private static final byte[] NOTHING = {};

    private DeviceTables() {}

    public static void load(Database database, Consumer<Device> visitor) {
        database.forEach("""
                SELECT d.identity, revoked, name, location, public_key, other, sequence, fingerprint, accepted_at
                FROM devices d JOIN counters c ON c.identity = d.identity""", row -> {
            Identity identity = identity(row);
            boolean revoked = row.flag();
            Details details = new Details(row.textOrNull(), row.textOrNull());
            byte[] publicKey = row.bytesOrNull();
            byte[] other = Objects.requireNonNullElse(row.bytesOrNull(), NOTHING);
            DeviceKey key = publicKey == null ? null : DeviceKey.restore(publicKey, other);
            visitor.accept(new Device(
                    key == null ? identity : key.identity(),
                    revoked,
                    details.equals(Details.NONE) ? Details.NONE : details,
                    key,
                    counter(row),
                    row.number()));
        });
    }

    /** Writes all but the counter, which only {@link #advance} moves. */
    public static void save(Sql sql, Device device) {
        byte[] identity = device.identity().toBytes();
        DeviceKey key = device.key();
        sql.update(
                """
                INSERT INTO devices (identity, revoked, name, location, public_key, other) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (identity) DO UPDATE SET revoked = excluded.revoked, name = excluded.name,
                    location = excluded.location, public_key = excluded.public_key, other = excluded.other""",
                identity,
                device.revoked(),
                device.details().name(),
                device.details().location(),
                key == null ? null : key.encoded(),
                key == null ? null : key.other());
        sql.update(
                "INSERT INTO counters (identity, sequence, fingerprint, accepted_at) VALUES (?, 0, ?, 0) ON CONFLICT DO NOTHING",
                identity,
                NOTHING);
    }

    /** Raises the stored counter to the device's, or returns false if it is already as high. */
    public static boolean advance(Sql sql, Device device) {
        long sequence = device.counter().sequence();
        return sql.update(
                        "UPDATE counters SET sequence = ?, fingerprint = ?, accepted_at = ? WHERE identity = ? AND sequence < ?",
                        sequence,
                        device.counter().fingerprint(),
                        device.acceptedAt(),
                        device.identity().toBytes(),
                        sequence)
                == 1;
    }

    public static Counter counter(Sql sql, Identity identity) {
        return sql.find("SELECT sequence, fingerprint FROM counters WHERE identity = ?", DeviceTables::counter, (Object)
                        identity.toBytes())
                .orElse(Counter.START);
    }

    public static Optional<Identity> keyOwner(Sql sql, DeviceKey key) {
        return sql.find(
                "SELECT identity FROM key_owners WHERE key_hash = ?", DeviceTables::identity, (Object) hash(key));
    }

    /** Returns the key's owner, which is its own identity unless another came first. */
    public static Identity claimKey(Sql sql, DeviceKey key) {
        sql.update(
                "INSERT INTO key_owners (key_hash, identity) VALUES (?, ?) ON CONFLICT DO NOTHING",
                hash(key),
                key.identity().toBytes());
        return keyOwner(sql, key).orElseThrow();
    }

    public static List<Identity> list(Sql sql, Set<DeviceState> states, Optional<Identity> after, int limit) {
        byte[] start = after.map(Identity::toBytes).orElse(NOTHING);
        return sql.list(
                """
                SELECT identity FROM devices
                WHERE identity > ? AND CASE WHEN revoked THEN ? WHEN public_key IS NULL THEN ? ELSE ? END
                UNION ALL SELECT identity FROM pending_devices WHERE identity > ? AND ?
                ORDER BY identity LIMIT ?""",
                DeviceTables::identity,
                start,
                states.contains(DeviceState.REVOKED),
                states.contains(DeviceState.AUTHORIZED),
                states.contains(DeviceState.ACTIVE),
                start,
                states.contains(DeviceState.PENDING),
                limit);
    }

    static byte[] hash(DeviceKey key) {
        return Sha256.truncated(key.encoded());
    }

    private static Identity identity(Row row) {
        return Identity.fromBytes(row.bytes());
    }

    private static Counter counter(Row row) {
        return Counter.of(row.number(), Objects.requireNonNullElse(row.bytesOrNull(), NOTHING));
    }
}
