package dev.roost.app.rest;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.CharMatcher;
import com.google.common.hash.HashCode;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.operations.Tokens;
import dev.roost.store.DataFolder;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The gateway's own token, with which the named ones are made. Only its hash is kept in memory. */
public final class AdminToken {
    public static final String FILE = "admin-token";

    private static final CharMatcher VISIBLE = CharMatcher.inRange('!', '~');

    private final HashCode hash;
    private final Optional<Path> file;

    private AdminToken(String text, Optional<Path> file) {
        String token = text.strip();
        if (token.isEmpty() || !VISIBLE.matchesAllOf(token)) {
            throw new CommandFailure(
                    "the admin token in " + file.map(Path::toString).orElse("ROOST_ADMIN_TOKEN")
                            + " must be one word of visible ASCII characters");
        }
        this.hash = Tokens.hash(token);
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
                PrivateFiles.write(file, (Tokens.newSecret() + "\n").getBytes(US_ASCII));
            }
            return new AdminToken(Files.readString(file), Optional.of(file));
        } catch (IOException e) {
            throw new CommandFailure("cannot use " + file + ": " + PrivateFiles.describe(e), e);
        }
    }

    public Optional<Path> file() {
        return file;
    }

    public HashCode hash() {
        return hash;
    }
}
