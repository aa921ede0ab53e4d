package dev.roost.app.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.roost.app.operations.sql.TokenTable;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.internal.Quote;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The gateway's own token and the named ones. All are in memory, and change there only after the disk has. */
public final class Tokens {
    public static final int MOST = 1000;

    private static final String OWN_NAME = "admin";
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._@'-]{0,59}");
    private static final int RANDOM_BYTES = 32;

    private final Map<HashCode, Token> named = new ConcurrentHashMap<>();
    private final Token own;
    private final Database database;
    private final Clock clock;

    /** A new token with its secret, which is kept nowhere. */
    public record Issued(Token token, String secret) {}

    /** The tokens that there are do not allow this change. */
    public static final class Conflict extends Exception {
        private static final long serialVersionUID = 1;

        private Conflict(String message) {
            super(message);
        }
    }

    public Tokens(HashCode ownHash, Database database, Clock clock) {
        this.own = new Token(OWN_NAME, Role.ADMIN, ownHash, Instant.EPOCH);
        this.database = database;
        this.clock = clock;
        take(database.read(TokenTable::all));
        TokenTable.follow(database, this::take);
    }

    private void take(List<Token> all) {
        Map<HashCode, Token> stored = Maps.uniqueIndex(all, Token::hash);
        named.keySet().retainAll(stored.keySet());
        named.putAll(stored);
    }

    /** Judged in the write, since another gateway may just have taken the name. */
    private boolean addIfNew(Sql sql, Token token) {
        if (called(token.name()).isPresent()) {
            return false;
        }
        sql.afterCommit(() -> named.put(token.hash(), token));
        return TokenTable.add(sql, token) > 0;
    }

    public static String newSecret() {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    public static HashCode hash(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8);
    }

    /** Only hashes are compared, so the time taken says nothing about a secret. */
    public Optional<Token> find(String secret) {
        HashCode hash = hash(secret);
        return hash.equals(own.hash()) ? Optional.of(own) : Optional.ofNullable(named.get(hash));
    }

    public boolean isValid(Token token) {
        return token.equals(own) || named.containsKey(token.hash());
    }

    /** The named tokens, by name. */
    public List<Token> list() {
        return named.values().stream()
                .sorted(Comparator.comparing(Token::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    public synchronized Issued create(String typedName, Role role) throws Conflict {
        String name = normal(typedName);
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a token's name is 1 to 60 letters, digits, spaces and . _ @ ' - that start with a letter or digit, not "
                            + Quote.of(name));
        }

        if (named.size() >= MOST && called(name).isEmpty()) {
            throw new Conflict("there already are " + MOST + " tokens; revoke one first");
        }
        // The prefix lets a scanner for leaked secrets know one.
        String secret = "roost_" + newSecret();
        Token token = new Token(name, role, hash(secret), Instant.ofEpochMilli(clock.millis()));
        if (name.equalsIgnoreCase(OWN_NAME) || !Database.await(database.write(sql -> addIfNew(sql, token)))) {
            throw new Conflict("there already is a token named " + name);
        }
        return new Issued(token, secret);
    }

    /** Returns the token that had this name, if any. */
    public synchronized Optional<Token> revoke(String name) throws Conflict {
        if (normal(name).equalsIgnoreCase(OWN_NAME)) {
            throw new Conflict(
                    "the gateway's own token cannot be revoked; change ROOST_ADMIN_TOKEN or delete the file admin-token, and restart");
        }
        Optional<Token> found = called(normal(name));
        found.ifPresent(token -> Database.await(database.write(sql -> {
            sql.afterCommit(() -> named.remove(token.hash()));
            return TokenTable.remove(sql, token);
        })));
        return found;
    }

    private Optional<Token> called(String name) {
        return named.values().stream()
                .filter(token -> token.name().equalsIgnoreCase(name))
                .findAny();
    }

    private static String normal(String name) {
        return Normalizer.normalize(name.strip(), Normalizer.Form.NFC);
    }
}
