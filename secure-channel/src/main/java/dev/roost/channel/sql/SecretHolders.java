package dev.roost.channel.sql;

import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** The peers that have an OSCORE context or a pre-shared key in the database. */
public final class SecretHolders {
    private SecretHolders() {}

    public static Set<Identity> find(Database database, Predicate<Identity> wanted) {
        Set<Identity> found = new HashSet<>();
        database.forEach("SELECT peer FROM oscore_contexts UNION ALL SELECT identity FROM pre_shared_keys", row -> {
            Identity peer = Identity.fromBytes(row.bytes());
            if (wanted.test(peer)) {
                found.add(peer);
            }
        });
        return found;
    }
}
