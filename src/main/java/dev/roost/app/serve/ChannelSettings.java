package dev.roost.app.serve;

import dev.roost.app.cli.Authorities;
import dev.roost.app.cli.CommandFailure;
import dev.roost.channel.coap.dtls.RawKeys;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for the authenticated channels, and for what they allow. */
final class ChannelSettings {
    static final int DEFAULT_PORT = 5684;

    @Option(
            names = "--coaps-port",
            paramLabel = "PORT",
            converter = Numbers.Port.class,
            description = "The UDP port for DTLS; 0 takes a free one (5684).")
    @Nullable
    Integer port;

    @Option(names = "--no-dtls", description = "Do not listen for DTLS.")
    boolean noDtls;

    @Option(
            names = "--dtls-cert",
            paramLabel = "FILE",
            description = "Also speak X.509 in DTLS, with this certificate for the gateway's P-256 key, in PEM (off).")
    private @Nullable Path certificate;

    @Option(
            names = "--require-signatures",
            description = "Refuse devices' bare readings and registrations, even inside a channel.")
    boolean requireSignatures;

    @Option(
            names = "--close-reading",
            description = "Serve readings and lookups only to applications with the right to read, inside a channel.")
    boolean closeReading;

    /** Empty without the flag. */
    List<X509Certificate> chainFor(Identity p256) {
        if (certificate == null) {
            return List.of();
        }
        List<X509Certificate> chain = Authorities.certificates("--dtls-cert", certificate);
        try {
            if (RawKeys.read(chain.get(0).getPublicKey()).identity().equals(p256)) {
                return chain;
            }
        } catch (Refusal e) {
            throw new CommandFailure("--dtls-cert " + certificate + " does not certify a key on P-256", e);
        }
        throw new CommandFailure(
                "--dtls-cert " + certificate + " certifies another key than the gateway's P-256 key, " + p256);
    }
}
