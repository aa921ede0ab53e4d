package dev.roost.registry.sql;

import dev.roost.registry.Application;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The table of applications. */
public final class ApplicationTable {
    private static final String CHANGED = "application";
    private static final String SELECT = "SELECT identity, name, may_read, may_own FROM applications";

    private ApplicationTable() {}

    public static void load(Database database, Consumer<Application> visitor) {
        database.forEach(SELECT, row -> visitor.accept(read(row)));
    }

    public static void follow(Database database, BiConsumer<Identity, Optional<Application>> visitor) {
        database.follow(
                CHANGED,
                (sql, identities) -> identities.forEach(identity -> visitor.accept(
                        Identity.fromBytes(identity),
                        sql.find(SELECT + " WHERE identity = ?", ApplicationTable::read, (Object) identity))));
    }

    public static void save(Sql sql, Application application) {
        byte[] identity = application.identity().toBytes();
        sql.update("""
                INSERT INTO applications (identity, name, may_read, may_own) VALUES (?, ?, ?, ?)
                ON CONFLICT (identity) DO UPDATE SET name = excluded.name, may_read = excluded.may_read, may_own = excluded.may_own""", identity, application.name(), application.mayRead(), application.mayOwn());
        sql.changed(CHANGED, identity);
    }

    public static void delete(Sql sql, Identity identity) {
        sql.update("DELETE FROM applications WHERE identity = ?", (Object) identity.toBytes());
        sql.changed(CHANGED, identity.toBytes());
    }

    private static Application read(Row row) {
        return new Application(DeviceTables.identity(row), row.textOrNull(), row.flag(), row.flag());
    }
}
