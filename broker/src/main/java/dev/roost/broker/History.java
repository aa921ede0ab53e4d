package dev.roost.broker;

import dev.roost.broker.sql.FeedTables;
import dev.roost.broker.sql.ReadingTables;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;

/** Reads what has been stored. Nothing of it is kept in memory. */
public final class History {
    private final Database database;
    private final long endAtOpening;

    public History(Database database) {
        this.database = database;
        endAtOpening = database.read(FeedTables::end);
    }

    public Optional<StoredReading> latest(Identity identity, String path) {
        return database.read(sql -> ReadingTables.latest(sql, identity, path));
    }

    /** The selected readings that follow the number {@code after} in the selection's order; 0 is the start. */
    public List<StoredReading> after(Selection selection, long after, int limit) {
        return database.read(sql -> ReadingTables.after(sql, selection, after, limit));
    }

    /** The feed's last position before this run of the gateway stored anything. */
    public long endAtOpening() {
        return endAtOpening;
    }
}
