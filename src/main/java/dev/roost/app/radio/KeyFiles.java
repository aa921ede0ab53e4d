package dev.roost.app.radio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.app.cli.CommandFailure;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads and writes the key files of the identity-based exchange. */
final class KeyFiles {
    /** Far more than any of them has. */
    private static final int MOST_BYTES = 4096;

    private KeyFiles() {}

    static <T> T read(Path file, Function<String, T> parser) {
        try (InputStream in = Files.newInputStream(file)) {
            return parser.apply(new String(in.readNBytes(MOST_BYTES), UTF_8));
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + file + ": " + PrivateFiles.describe(e), e);
        } catch (IllegalArgumentException e) {
            throw new CommandFailure("cannot use " + file + ": " + e.getMessage(), e);
        }
    }

    static void create(Path file, String text) {
        if (Files.exists(file)) {
            throw new CommandFailure(file + " exists, and a key is never overwritten");
        }
        try {
            PrivateFiles.write(file, text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new CommandFailure("cannot write " + file + ": " + PrivateFiles.describe(e), e);
        }
    }
}
