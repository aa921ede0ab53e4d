package dev.roost.directory.sql;

import com.google.common.primitives.Longs;
import dev.roost.directory.Handles;
import dev.roost.directory.Lease;
import dev.roost.directory.link.LinkWriter;
import dev.roost.directory.plain.Base;
import dev.roost.directory.plain.EndpointName;
import dev.roost.directory.plain.PlainRegistration;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The table of unsigned registrations. */
public final class PlainTable {
    private static final String CHANGED = "plain-registration";
    private static final String COLUMNS =
            "handle, endpoint, sector, base, base_kind, local_link, lifetime, refreshed_at, parameters, links, owner";
    private static final String SELECT = "SELECT " + COLUMNS + " FROM plain_registrations";

    private PlainTable() {}

    public static void load(Database database, Consumer<PlainRegistration> visitor) {
        database.forEach(SELECT, row -> visitor.accept(read(row)));
    }

    /** Hears of what other gateways have stored or, if it is empty, deleted. */
    public static void follow(Database database, BiConsumer<Long, Optional<PlainRegistration>> visitor) {
        database.follow(
                CHANGED,
                (sql, handles) -> handles.stream()
                        .map(Longs::fromByteArray)
                        .forEach(handle -> visitor.accept(
                                handle, sql.find(SELECT + " WHERE handle = ?", PlainTable::read, handle))));
    }

    private static PlainRegistration read(Row row) {
        return new PlainRegistration(
                row.number(),
                new EndpointName(row.text(), row.text()),
                new Base(row.text(), Base.Kind.valueOf(row.text().toUpperCase(Locale.ROOT)), row.textOrNull()),
                new Lease(row.number(), row.number()),
                StoredLinks.readParameters(row.text()),
                StoredLinks.read(row.text()),
                Optional.ofNullable(row.bytesOrNull()).map(Identity::fromBytes));
    }

    /** Stores a registration, under a new handle if it has none yet. */
    public static PlainRegistration save(Sql sql, PlainRegistration draft) {
        PlainRegistration registration = draft.handle() != 0 ? draft : draft.withHandle(sql.nextSerial(Handles.SERIAL));
        Base base = registration.base();
        sql.forEach(
                "DELETE FROM plain_registrations WHERE endpoint = ? AND sector = ? RETURNING handle",
                row -> sql.changed(CHANGED, Longs.toByteArray(row.number())),
                registration.name().endpoint(),
                registration.name().sector());
        sql.update(
                "INSERT INTO plain_registrations (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                registration.handle(),
                registration.name().endpoint(),
                registration.name().sector(),
                base.uri(),
                base.kind().name().toLowerCase(Locale.ROOT),
                base.localLink(),
                registration.lease().seconds(),
                registration.lease().refreshedAt(),
                StoredLinks.writeParameters(registration.parameters()),
                LinkWriter.write(registration.links()),
                registration.owner().map(Identity::toBytes).orElse(null));
        sql.changed(CHANGED, Longs.toByteArray(registration.handle()));
        return registration;
    }

    public static boolean delete(Sql sql, long handle) {
        sql.changed(CHANGED, Longs.toByteArray(handle));
        return sql.update("DELETE FROM plain_registrations WHERE handle = ?", handle) > 0;
    }
}
