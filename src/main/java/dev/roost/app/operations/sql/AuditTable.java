package dev.roost.app.operations.sql;

import dev.roost.app.operations.AuditEntry;
import dev.roost.app.operations.Role;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import java.time.Instant;
import java.util.List;

/** The table of what tokens did. */
public final class AuditTable {
    private AuditTable() {}

    public static long lastId(Sql sql) {
        return sql.find("SELECT COALESCE(MAX(id), 0) FROM audit_log", Row::number)
                .orElseThrow();
    }

    public static void save(Sql sql, AuditEntry entry) {
        sql.update(
                """
                INSERT INTO audit_log (id, at, token, role, action, subject, status) VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET subject = excluded.subject, status = excluded.status""",
                entry.id(),
                entry.at().toEpochMilli(),
                entry.token(),
                entry.role().toString(),
                entry.action(),
                entry.subject(),
                entry.status());
    }

    public static void keepNewest(Sql sql, Role role, int most) {
        sql.update("""
                DELETE FROM audit_log WHERE role = ? AND id <=
                    (SELECT id FROM audit_log WHERE role = ? ORDER BY id DESC LIMIT 1 OFFSET ?)""", role.toString(), role.toString(), most);
    }

    public static List<AuditEntry> below(Sql sql, long id, int limit) {
        return sql.list(
                "SELECT id, at, token, role, action, subject, status FROM audit_log WHERE id < ? ORDER BY id DESC LIMIT ?",
                row -> new AuditEntry(
                        row.number(),
                        Instant.ofEpochMilli(row.number()),
                        row.text(),
                        Role.parse(row.text()),
                        row.text(),
                        row.textOrNull(),
                        (int) row.number()),
                id,
                limit);
    }
}
