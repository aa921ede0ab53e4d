package dev.roost.app.operations;

import dev.roost.app.operations.sql.AuditTable;
import dev.roost.app.operations.sql.RestoreTables;
import dev.roost.broker.sql.FeedTables;
import dev.roost.channel.sql.ContextTable;
import dev.roost.registry.sql.DeviceTables;
import dev.roost.store.Sql;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.List;

/** What must change in a database that has gone back to a backup, before any gateway serves it. */
record Aftermath(int skippedHandles, boolean keepsTokens, Instant now) {
    /** Returns what to tell the operator. */
    List<String> apply(Sql sql, String backup) {
        DeviceTables.countRestore(sql);
        ContextTable.deleteAll(sql);
        FeedTables.beginRun(sql, now.toEpochMilli(), FeedTables.end(sql));
        RestoreTables.skipNumbers(sql, skippedHandles);
        AuditTable.save(
                sql,
                new AuditEntry(
                        AuditTable.lastId(sql) + 1,
                        now,
                        "(roost restore)",
                        Role.ADMIN,
                        "Restore a backup",
                        backup,
                        HttpURLConnection.HTTP_OK));
        return List.of(
                "Each device must register again, with a challenge; sensors do that by themselves.",
                "Queued commands cancelled: " + RestoreTables.cancelQueuedCommands(sql, now) + ".",
                keepsTokens
                        ? "The backup's named tokens work, also any that was revoked since: see 'roost token list'."
                        : "Named tokens revoked: " + RestoreTables.revokeTokens(sql) + ".");
    }
}
