package dev.roost.app.client;

import dev.roost.app.cli.CommandFailure;
import dev.roost.channel.PemKeys;
import dev.roost.store.PrivateFiles;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import picocli.CommandLine.Option;

/** An application's private key. */
public final class KeyOption {
    private static final int MAX_FILE_BYTES = 1 << 16;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "The application's private key, made on first use (default: ./roost-application.pem).")
    private Path file = Path.of("roost-application.pem");

    public SigningKey open() {
        try {
            if (Files.notExists(file)) {
                PrivateFiles.write(file, PemKeys.generate(Curve.ED25519));
            }
            try (InputStream input = Files.newInputStream(file)) {
                return PemKeys.read(input.readNBytes(MAX_FILE_BYTES))
                        .orElseThrow(() ->
                                new CommandFailure(file + " is not a private key on Ed25519 or P-256 in PKCS#8 PEM"));
            }
        } catch (IOException e) {
            throw new CommandFailure("cannot use " + file + ": " + PrivateFiles.describe(e), e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java 17 has Ed25519", e);
        }
    }
}
