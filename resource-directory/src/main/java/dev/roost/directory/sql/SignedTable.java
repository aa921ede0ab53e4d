package dev.roost.directory.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.roost.directory.Handles;
import dev.roost.directory.Lease;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkWriter;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/** The table of signed registrations. */
public final class SignedTable {
    private static final int MODELS = 1000;

    private static final String CHANGED = "registration";
    private static final String SELECT = "SELECT identity, handle, lifetime, parameters, links FROM registrations";

    private SignedTable() {}

    /** A row, and whether its device is revoked. */
    public record Stored(SignedRegistration registration, boolean revoked) {}

    public static void load(Database database, DeviceRegistry registry, Consumer<Stored> visitor) {
        database.read(sql -> {
            sql.load(SELECT + " ORDER BY handle", reader(registry), visitor);
            return true;
        });
    }

    /** Hears of what devices have registered at other gateways. */
    public static void follow(Database database, DeviceRegistry registry, Consumer<Stored> visitor) {
        database.follow(CHANGED, (sql, identities) -> {
            Function<Row, Stored> reader = reader(registry);
            sql.forEachAmong(
                    SELECT + " WHERE identity = ANY (?)", identities, row -> visitor.accept(reader.apply(row)));
        });
    }

    private static Function<Row, Stored> reader(DeviceRegistry registry) {
        // Most devices have the same texts, which then need reading only once.
        LoadingCache<String, List<Link>> parsed =
                CacheBuilder.newBuilder().maximumSize(MODELS).build(CacheLoader.from(StoredLinks::read));
        return row -> {
            Identity identity = Identity.fromBytes(row.bytes());
            Device device = registry.find(identity)
                    .filter(found -> found.key() != null)
                    .orElseThrow(
                            () -> new StoreException("the database has a registration but no key for " + identity));
            return new Stored(
                    new SignedRegistration(
                            row.number(),
                            requireNonNull(device.key()),
                            device.details(),
                            new Lease(row.number(), device.acceptedAt()),
                            parsed.getUnchecked(row.text()).get(0).attributes(),
                            parsed.getUnchecked(row.text())),
                    device.revoked());
        };
    }

    public static Optional<Long> handleOf(Sql sql, Identity identity) {
        return sql.find(
                "SELECT handle FROM registrations WHERE identity = ?", Row::number, (Object) identity.toBytes());
    }

    public static void delete(Sql sql, Identity identity) {
        sql.update("DELETE FROM registrations WHERE identity = ?", (Object) identity.toBytes());
    }

    /** Stores a registration under the handle that the device has, or under a new one. */
    public static SignedRegistration save(Sql sql, Identity identity, LongFunction<SignedRegistration> withHandle) {
        SignedRegistration registration =
                withHandle.apply(handleOf(sql, identity).orElseGet(() -> sql.nextSerial(Handles.SERIAL)));
        sql.update(
                """
                INSERT INTO registrations (identity, handle, lifetime, parameters, links) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (identity) DO UPDATE
                SET lifetime = excluded.lifetime, parameters = excluded.parameters, links = excluded.links""",
                identity.toBytes(),
                registration.handle(),
                registration.lease().seconds(),
                StoredLinks.writeParameters(registration.parameters()),
                LinkWriter.write(registration.links()));
        sql.changed(CHANGED, identity.toBytes());
        return registration;
    }
}
