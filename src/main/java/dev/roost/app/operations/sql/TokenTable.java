package dev.roost.app.operations.sql;

import com.google.common.hash.HashCode;
import dev.roost.app.operations.Role;
import dev.roost.app.operations.Token;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** The table of named tokens. */
public final class TokenTable {
    private static final String CHANGED = "tokens";

    private TokenTable() {}

    /** Gets all tokens whenever another gateway has changed one. */
    public static void follow(Database database, Consumer<List<Token>> visitor) {
        database.follow(CHANGED, (sql, subjects) -> visitor.accept(all(sql)));
    }

    public static List<Token> all(Sql sql) {
        return sql.list(
                "SELECT name, role, hash, created_at FROM tokens",
                row -> new Token(
                        row.text(),
                        Role.parse(row.text()),
                        HashCode.fromBytes(row.bytes()),
                        Instant.ofEpochMilli(row.number())));
    }

    public static int add(Sql sql, Token token) {
        sql.changed(CHANGED, token.hash().asBytes());
        return sql.update(
                "INSERT INTO tokens (name, role, hash, created_at) VALUES (?, ?, ?, ?)",
                token.name(),
                token.role().toString(),
                token.hash().asBytes(),
                token.createdAt().toEpochMilli());
    }

    public static int remove(Sql sql, Token token) {
        sql.changed(CHANGED, token.hash().asBytes());
        return sql.update("DELETE FROM tokens WHERE name = ?", token.name());
    }
}
