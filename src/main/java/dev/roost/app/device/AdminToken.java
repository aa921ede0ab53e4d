package dev.roost.app.device;

import com.google.common.base.CharMatcher;
import dev.roost.app.cli.CommandFailure;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The bearer token of the REST API. As text it shows only where it came from. */
public final class AdminToken {
    private static final String VARIABLE = "ROOST_ADMIN_TOKEN";

    private final String secret;
    private final String source;

    private AdminToken(String secret, String source) {
        this.secret = secret.strip();
        this.source = source;
        if (this.secret.isEmpty() || !CharMatcher.inRange(' ', '~').matchesAllOf(this.secret)) {
            throw new CommandFailure(source + " does not hold a token: one line of printable ASCII");
        }
    }

    /** The token in the environment, or else the one that a gateway keeps in its data folder. */
    public static AdminToken find(Optional<String> fromEnvironment, Path dataFolder) {
        if (fromEnvironment.isPresent()) {
            return new AdminToken(fromEnvironment.get(), VARIABLE);
        }
        Path file = dataFolder.resolve("admin-token");
        try {
            return new AdminToken(Files.readString(file), file.toString());
        } catch (IOException e) {
            throw new CommandFailure(
                    "cannot read " + file + ": " + PrivateFiles.describe(e)
                            + "; give the gateway's folder with --data, or set " + VARIABLE,
                    e);
        }
    }

    String header() {
        return "Bearer " + secret;
    }

    @Override
    public String toString() {
        return source;
    }
}
