package dev.roost.app.operations;

import dev.roost.app.operations.sql.AuditTable;
import dev.roost.store.Database;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Who changed what, on disk. */
public final class AuditLog {
    private static final Map<Role, Integer> KEPT = Map.of(Role.ADMIN, 100_000, Role.READ_ONLY, 10_000);
    private static final int TRIM_EVERY = 100;

    private final Database database;
    private final Clock clock;
    private final AtomicLong lastId;

    public AuditLog(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
        lastId = new AtomicLong(database.read(AuditTable::lastId));
    }

    /** Notes an action before it is taken. Writes commit in order, so the action cannot reach the disk before its entry. */
    public AuditEntry begin(Token token, String action, @Nullable String subject) {
        AuditEntry entry = new AuditEntry(
                lastId.incrementAndGet(),
                clock.instant(),
                token.name(),
                token.role(),
                action,
                subject,
                AuditEntry.UNANSWERED);
        var unused = save(entry);
        return entry;
    }

    /** Completes once the entry is on disk as given. */
    public CompletableFuture<AuditEntry> save(AuditEntry entry) {
        return database.write(sql -> {
            AuditTable.save(sql, entry);
            if (entry.id() % TRIM_EVERY == 0) {
                KEPT.forEach((role, most) -> AuditTable.keepNewest(sql, role, most));
            }
            return entry;
        });
    }

    /** Newest first. */
    public List<AuditEntry> below(long id, int limit) {
        return database.read(sql -> AuditTable.below(sql, id, limit));
    }
}
