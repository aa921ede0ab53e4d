package dev.roost.store;

import com.google.common.base.Throwables;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;

/** Brings a database's schema up to this release's, and refuses one that a later release has written. */
final class Migrations {

    private Migrations() {}

    static void apply(Engine engine, boolean mustExist) {
        String name = engine.name();
        try {
            Flyway flyway = Flyway.configure(Migrations.class.getClassLoader())
                    .dataSource(engine.forMigrations())
                    .locations("classpath:dev/roost/store/migrations")
                    .placeholders(engine.placeholders())
                    .failOnMissingLocations(true)
                    .load();
            MigrationInfo current = flyway.info().current();
            if (current == null && mustExist) {
                throw lost(name);
            }
            if (current != null && !current.getState().isResolved()) {
                throw new StoreException("the database " + name + " has schema version " + current.getVersion()
                        + ", which a newer Roost wrote; run that release or a later one");
            }
            flyway.migrate();
        } catch (FlywayException e) {

            throw new StoreException(
                    "cannot use the database " + name + ": " + Sql.inOneLine(Throwables.getRootCause(e)), e);
        }
    }

    static StoreException lost(String name) {
        return new StoreException("the database " + name
                + " is missing or empty, though this folder has been in use; put it back, or start with a new folder");
    }
}
