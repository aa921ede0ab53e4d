package dev.roost.store;

import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;

/** Brings a database's schema up to this release's, and refuses one that a later release has written. */
final class Migrations {
    /** The few spellings in which the databases differ. The migrations use them as placeholders. */
    private static final Map<String, String> SQLITE = Map.of(
            "bytes", "BLOB", "position", "INTEGER", "readingKeys", "PRIMARY KEY (id)", "clustered", "WITHOUT ROWID");

    private Migrations() {}

    static void apply(DataSource source, String name, boolean mustExist) {
        try {
            Flyway flyway = Flyway.configure(Migrations.class.getClassLoader())
                    .dataSource(source)
                    .locations("classpath:dev/roost/store/migrations")
                    .placeholders(SQLITE)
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
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            String detail = String.valueOf(cause.getMessage()).strip().replaceAll("\\s+", " ");
            throw new StoreException("cannot use the database " + name + ": " + detail, e);
        }
    }

    static StoreException lost(String name) {
        return new StoreException("the database " + name
                + " is missing or empty, though this folder has been in use; put it back, or start with a new folder");
    }
}
