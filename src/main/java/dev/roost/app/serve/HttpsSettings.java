package dev.roost.app.serve;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.rest.ServerCertificate;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that turn the HTTP port into an HTTPS one. */
final class HttpsSettings {
    @Option(
            names = "--https-cert",
            paramLabel = "FILE",
            description = "Serve HTTPS instead of HTTP, with this certificate and any chain after it, in PEM (off).")
    private @Nullable Path certificate;

    @Option(names = "--https-key", paramLabel = "FILE", description = "Its private key, in PEM with no passphrase.")
    private @Nullable Path key;

    Optional<ServerCertificate> read() {
        if (certificate == null && key == null) {
            return Optional.empty();
        }
        if (certificate == null || key == null) {
            throw new CommandFailure("HTTPS needs both --https-cert and --https-key");
        }
        return Optional.of(ServerCertificate.read(certificate, key));
    }
}
