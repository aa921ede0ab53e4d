package dev.roost.registry.sql;

import dev.roost.registry.Details;
import dev.roost.registry.Device;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Sha256;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tables of devices, counters and key owners. */
public final class DeviceTables {
    private static final byte[] NOTHING = {};
    private static final String RESTORES = "restore";

    private static final String CHANGED = "device";
    private static final String DELETED = "deleted-device";
    private static final String SELECT = """
            SELECT d.identity, revoked, revoked_with_kit, name, location, public_key, other, kit, restores_seen,
                sequence, fingerprint, accepted_at, signatures_required
            FROM devices d JOIN counters c ON c.identity = d.identity""";
    private static final String MOVE_COUNTER =
            "UPDATE counters SET sequence = ?, fingerprint = ?, accepted_at = ? WHERE identity = ? AND sequence";

    private DeviceTables() {}

    public static void load(Database database, Consumer<Device> visitor) {
        database.read(sql -> {
            sql.load(SELECT, DeviceTables::device, visitor);
            return true;
        });
    }

    /** Hears of devices that other gateways have changed. */
    public static void follow(Database database, Consumer<Device> visitor) {
        database.follow(
                CHANGED,
                (sql, identities) -> sql.forEachAmong(
                        SELECT + " WHERE d.identity = ANY (?)", identities, row -> visitor.accept(device(row))));
    }

    public static void followDeletions(Database database, Consumer<Identity> visitor) {
        database.follow(
                DELETED,
                (sql, identities) -> identities.forEach(identity -> visitor.accept(Identity.fromBytes(identity))));
        database.follow(RESTORES, (sql, nothing) -> {
            throw database.abandon("the database has been restored from a backup");
        });
    }

    public static void announce(Sql sql, Identity identity) {
        sql.changed(CHANGED, identity.toBytes());
    }

    private static Device device(Row row) {
        Identity identity = identity(row);
        boolean revoked = row.flag();
        Device.Revocation revocation = row.flag() ? Device.Revocation.WITH_KIT : Device.Revocation.OWN;
        Details details = new Details(row.textOrNull(), row.textOrNull());
        byte[] publicKey = row.bytesOrNull();
        byte[] other = Objects.requireNonNullElse(row.bytesOrNull(), NOTHING);
        DeviceKey key = publicKey == null ? null : DeviceKey.restore(publicKey, other);
        return new Device(
                key == null ? identity : key.identity(),
                revoked ? revocation : Device.Revocation.NONE,
                details.equals(Details.NONE) ? Details.NONE : details,
                key,
                identityOrNull(row),
                row.number(),
                counter(row),
                row.number(),
                row.flag());
    }

    /** Writes all but the counter, which only {@link #advance} moves. */
    public static void save(Sql sql, List<Device> devices) {
        sql.updateEach("""
                INSERT INTO devices (identity, revoked, revoked_with_kit, name, location, public_key, other, kit,
                    restores_seen, signatures_required)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (identity) DO UPDATE SET revoked = excluded.revoked, revoked_with_kit = excluded.revoked_with_kit,
                    name = excluded.name, location = excluded.location, public_key = excluded.public_key,
                    other = excluded.other, kit = excluded.kit, restores_seen = excluded.restores_seen,
                    signatures_required = excluded.signatures_required""", devices, DeviceTables::columns);
        sql.updateEach(
                "INSERT INTO counters (identity, sequence, fingerprint, accepted_at) VALUES (?, 0, ?, 0) ON CONFLICT DO NOTHING",
                devices,
                device -> new Object[] {device.identity().toBytes(), NOTHING});
        devices.forEach(device -> announce(sql, device.identity()));
    }

    private static Object[] columns(Device device) {
        DeviceKey key = device.key();
        return new Object[] {
            device.identity().toBytes(),
            device.revoked(),
            device.revocation() == Device.Revocation.WITH_KIT,
            device.details().name(),
            device.details().location(),
            key == null ? null : key.encoded(),
            key == null ? null : key.other(),
            bytesOrNull(device.kit()),
            device.restoresSeen(),
            device.signaturesRequired()
        };
    }

    /** Raises the stored counter to the device's, or returns false if it is already as high. */
    public static boolean advance(Sql sql, Device device) {
        return sql.update(MOVE_COUNTER + " < ?", counterColumns(device)) == 1;
    }

    /** The same, and it also takes a new time with the same number. */
    public static boolean saveCounter(Sql sql, Device device) {
        return sql.update(MOVE_COUNTER + " <= ?", counterColumns(device)) == 1;
    }

    public static void saveCounters(Sql sql, List<Device> devices) {
        sql.updateEach(MOVE_COUNTER + " <= ?", devices, DeviceTables::counterColumns);
    }

    private static Object[] counterColumns(Device device) {
        Counter counter = device.counter();
        return new Object[] {
            counter.sequence(),
            counter.fingerprint(),
            device.acceptedAt(),
            device.identity().toBytes(),
            counter.sequence()
        };
    }

    /** The counters that deleted devices have left behind. */
    public static Map<Identity, Counter> floors(Sql sql) {
        Map<Identity, Counter> floors = new HashMap<>();
        sql.forEach(
                "SELECT identity, sequence, fingerprint FROM counters c WHERE NOT EXISTS (SELECT 1 FROM devices d WHERE d.identity = c.identity)",
                row -> floors.put(identity(row), counter(row)));
        return floors;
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

    /** Leaves the counter and the key's owner, so that nothing recorded works again if the device comes back. */
    public static void delete(Sql sql, Identity identity) {
        sql.update("DELETE FROM devices WHERE identity = ?", (Object) identity.toBytes());
        sql.changed(DELETED, identity.toBytes());
    }

    /** Visits identities in ascending order, pending ones included, for as long as the visitor returns true. */
    public static void scan(Sql sql, Optional<Identity> after, boolean admitted, Predicate<Identity> visitor) {
        byte[] start = after.map(Identity::toBytes).orElse(NOTHING);
        sql.scan("""
                SELECT identity FROM devices WHERE identity > ? AND ?
                UNION ALL SELECT identity FROM pending_devices WHERE identity > ?
                ORDER BY identity""", row -> visitor.test(identity(row)), start, admitted, start);
    }

    public static long restores(Sql sql) {
        return sql.find("SELECT last_given FROM serials WHERE name = ?", Row::number, RESTORES)
                .orElseThrow();
    }

    /** Marks the database as restored from a backup, so that every device must meet a challenge once. */
    public static long countRestore(Sql sql) {
        sql.changed(RESTORES, NOTHING);
        return sql.nextSerial(RESTORES);
    }

    static byte @Nullable [] bytesOrNull(@Nullable Identity identity) {
        return identity == null ? null : identity.toBytes();
    }

    static @Nullable Identity identityOrNull(Row row) {
        byte[] bytes = row.bytesOrNull();
        return bytes == null ? null : Identity.fromBytes(bytes);
    }

    static byte[] hash(DeviceKey key) {
        return Sha256.truncated(key.encoded());
    }

    static Identity identity(Row row) {
        return Identity.fromBytes(row.bytes());
    }

    private static Counter counter(Row row) {
        return Counter.of(row.number(), Objects.requireNonNullElse(row.bytesOrNull(), NOTHING));
    }
}
