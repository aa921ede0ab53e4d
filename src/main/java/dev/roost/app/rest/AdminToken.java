package dev.roost.app.rest;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import dev.roost.app.cli.CommandFailure;
import dev.roost.store.DataFolder;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** The secret that opens the API. Only its hash is kept in memory. */
public final class AdminToken {
    private static final String FILE = "admin-token";
    private static final int RANDOM_BYTES = 32;
    private static final CharMatcher VISIBLE = CharMatcher.inRange('!', '~');

    private final byte[] hash;
    private final Optional<Path> file;

    private AdminToken(String text, Optional<Path> file) {
        String token = text.strip();
        if (token.isEmpty() || !VISIBLE.matchesAllOf(token)) {
            throw new CommandFailure(
                    "the admin token in " + file.map(Path::toString).orElse("ROOST_ADMIN_TOKEN")
                            + " must be one word of visible ASCII characters");
        }
        this.hash = hash(token);
        this.file = file;
    }

    public static AdminToken given(String token) {
        return new AdminToken(token, Optional.empty());
    }

    /** Reads the folder's token, and makes one if there is none. */
    public static AdminToken keptIn(DataFolder folder) {
        Path file = folder.resolve(FILE);
        try {
            if (!Files.exists(file)) {
                byte[] random = new byte[RANDOM_BYTES];
                new SecureRandom().nextBytes(random);
                PrivateFiles.write(file, (HexFormat.of().formatHex(random) + "\n").getBytes(US_ASCII));
            }
            return new AdminToken(Files.readString(file), Optional.of(file));
        } catch (IOException e) {
            throw new CommandFailure("cannot use " + file + ": " + PrivateFiles.describe(e), e);
        }
    }

    public Optional<Path> file() {
        return file;
    }

    boolean matches(String presented) {
        return MessageDigest.isEqual(hash, hash(presented));
    }

    private static byte[] hash(String token) {
        return Hashing.sha256().hashString(token, UTF_8).asBytes();
    }
}
