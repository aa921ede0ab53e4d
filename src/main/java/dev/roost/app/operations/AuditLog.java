package dev.roost.app.operations;

import dev.roost.app.operations.sql.AuditTable;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Who changed what, on disk. */
public final class AuditLog {
    private static final Map<Role, Integer> KEPT = Map.of(Role.ADMIN, 100_000, Role.READ_ONLY, 10_000);
    private static final int TRIM_EVERY = 100;

    private final Database database;
    private final Clock clock;

    public AuditLog(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Notes an action before it is taken. Writes commit in order, so the action cannot reach the disk before its entry. */
    public CompletableFuture<AuditEntry> begin(Token token, String action, @Nullable String subject) {
        Instant now = clock.instant();
        return database.write(sql -> store(
                sql,
                new AuditEntry(
                        AuditTable.lastId(sql) + 1,
                        now,
                        token.name(),
                        token.role(),
                        action,
                        subject,
                        AuditEntry.UNANSWERED)));
    }

    /** Completes once the entry is on disk as given. */
    public CompletableFuture<AuditEntry> save(AuditEntry entry) {
        return database.write(sql -> store(sql, entry));
    }

    private static AuditEntry store(Sql sql, AuditEntry entry) {
        AuditTable.save(sql, entry);
        if (entry.id() % TRIM_EVERY == 0) {
            KEPT.forEach((role, most) -> AuditTable.keepNewest(sql, role, most));
        }
        return entry;
    }

    /** Newest first. */
    public List<AuditEntry> below(long id, int limit) {
        return database.read(sql -> AuditTable.below(sql, id, limit));
    }
}
