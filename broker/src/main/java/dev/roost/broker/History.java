package dev.roost.broker;

import dev.roost.broker.sql.ReadingTables;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;

/** Reads what has been stored. Nothing of it is kept in memory. */
public final class History {
    private final Database database;

    public History(Database database) {
        this.database = database;
    }

    public Optional<StoredReading> latest(Identity identity, String path) {
        return database.read(sql -> ReadingTables.latest(sql, identity, path));
    }

    /** A device's readings with numbers above {@code after}, oldest first. */
    public List<StoredReading> after(Identity identity, long after, int limit) {
        return database.read(sql -> ReadingTables.after(sql, identity, after, limit));
    }
}
