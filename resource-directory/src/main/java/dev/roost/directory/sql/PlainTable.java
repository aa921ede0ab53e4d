package dev.roost.directory.sql;

import dev.roost.directory.Handles;
import dev.roost.directory.Lease;
import dev.roost.directory.link.LinkWriter;
import dev.roost.directory.plain.Base;
import dev.roost.directory.plain.EndpointName;
import dev.roost.directory.plain.PlainRegistration;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import java.util.Locale;
import java.util.function.Consumer;

/** The table of unsigned registrations. */
public final class PlainTable {
    private PlainTable() {}

    public static void load(Database database, Consumer<PlainRegistration> visitor) {
        database.forEach(
                """
                SELECT handle, endpoint, sector, base, base_kind, local_link, lifetime, refreshed_at, parameters, links
                FROM plain_registrations""",
                row -> visitor.accept(new PlainRegistration(
                        row.number(),
                        new EndpointName(row.text(), row.text()),
                        new Base(row.text(), Base.Kind.valueOf(row.text().toUpperCase(Locale.ROOT)), row.textOrNull()),
                        new Lease(row.number(), row.number()),
                        StoredLinks.readParameters(row.text()),
                        StoredLinks.read(row.text()))));
    }

    /** Stores a registration, under a new handle if it has none yet. */
    public static PlainRegistration save(Sql sql, PlainRegistration draft) {
        PlainRegistration registration = draft.handle() != 0 ? draft : draft.withHandle(sql.nextSerial(Handles.SERIAL));
        Base base = registration.base();
        sql.update(
                "DELETE FROM plain_registrations WHERE endpoint = ? AND sector = ?",
                registration.name().endpoint(),
                registration.name().sector());
        sql.update(
                """
                INSERT INTO plain_registrations
                    (handle, endpoint, sector, base, base_kind, local_link, lifetime, refreshed_at, parameters, links)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                registration.handle(),
                registration.name().endpoint(),
                registration.name().sector(),
                base.uri(),
                base.kind().name().toLowerCase(Locale.ROOT),
                base.localLink(),
                registration.lease().seconds(),
                registration.lease().refreshedAt(),
                StoredLinks.writeParameters(registration.parameters()),
                LinkWriter.write(registration.links()));
        return registration;
    }

    public static boolean delete(Sql sql, long handle) {
        return sql.update("DELETE FROM plain_registrations WHERE handle = ?", handle) > 0;
    }
}
