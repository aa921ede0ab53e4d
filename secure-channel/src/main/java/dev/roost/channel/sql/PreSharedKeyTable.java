package dev.roost.channel.sql;

import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.util.Optional;
import java.util.function.Consumer;

/** The table of pre-shared keys for DTLS, each sealed. */
public final class PreSharedKeyTable {
    private static final String CHANGED = "pre-shared-key";

    private PreSharedKeyTable() {}

    public static void follow(Database database, Consumer<Identity> visitor) {
        database.follow(
                CHANGED,
                (sql, identities) -> identities.forEach(identity -> visitor.accept(Identity.fromBytes(identity))));
    }

    public static Optional<byte[]> find(Sql sql, Identity identity) {
        return sql.find(
                "SELECT sealed FROM pre_shared_keys WHERE identity = ?", Row::bytes, (Object) identity.toBytes());
    }

    public static void add(Sql sql, Identity identity, byte[] sealed) {
        sql.update("INSERT INTO pre_shared_keys (identity, sealed) VALUES (?, ?)", identity.toBytes(), sealed);
    }

    public static boolean delete(Sql sql, Identity identity) {
        boolean found = sql.update("DELETE FROM pre_shared_keys WHERE identity = ?", (Object) identity.toBytes()) > 0;
        if (found) {
            sql.changed(CHANGED, identity.toBytes());
        }
        return found;
    }
}
