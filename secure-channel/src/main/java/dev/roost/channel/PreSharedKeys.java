package dev.roost.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.sql.PreSharedKeyTable;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Secrets that stand in for a key pair in DTLS, for peers too small for one. The gateway makes them, and shows each once. */
public final class PreSharedKeys {
    /** As text, it has the 32 characters that every client can take. */
    private static final int RANDOM_BYTES = 24;

    private final SecureRandom random = new SecureRandom();
    private final List<Consumer<Identity>> listeners = new CopyOnWriteArrayList<>();
    private final Database database;
    private final Sealer sealer;

    public PreSharedKeys(Database database, Sealer sealer) {
        this.database = database;
        this.sealer = sealer;
        PreSharedKeyTable.follow(database, this::announce);
    }

    /** Adds a listener that hears whose key has been replaced or removed. */
    public void onWithdrawal(Consumer<Identity> listener) {
        listeners.add(listener);
    }

    /** Makes a key in place of any earlier one. The key is the bytes of the text. */
    public CompletableFuture<String> issue(Identity identity) {
        byte[] bytes = new byte[RANDOM_BYTES];
        random.nextBytes(bytes);
        String key = Base64Url.encode(bytes);
        byte[] sealed = sealer.seal(key.getBytes(US_ASCII), label(identity));
        return database.write(sql -> {
            delete(sql, identity);
            PreSharedKeyTable.add(sql, identity, sealed);
            return key;
        });
    }

    /** Completes with false if there was none. */
    public CompletableFuture<Boolean> withdraw(Identity identity) {
        return database.write(sql -> delete(sql, identity));
    }

    /** It may wait for the database and for a token. */
    public Optional<byte[]> find(Identity identity) {
        Database.await(database.catchUp());
        return database.read(sql -> PreSharedKeyTable.find(sql, identity))
                .flatMap(stored -> sealer.unseal(stored, label(identity)));
    }

    private boolean delete(Sql sql, Identity identity) {
        boolean found = PreSharedKeyTable.delete(sql, identity);
        if (found) {
            sql.afterCommit(() -> announce(identity));
        }
        return found;
    }

    private void announce(Identity identity) {
        listeners.forEach(listener -> listener.accept(identity));
    }

    private static byte[] label(Identity identity) {
        return concatenate("psk".getBytes(US_ASCII), identity.toBytes());
    }
}
