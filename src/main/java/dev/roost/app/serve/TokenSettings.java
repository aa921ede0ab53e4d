package dev.roost.app.serve;

import dev.roost.app.cli.CommandFailure;
import dev.roost.channel.HardwareToken;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that put the gateway's private keys into a PKCS#11 token. */
final class TokenSettings {
    @Option(
            names = "--pkcs11-library",
            paramLabel = "FILE",
            description =
                    "Keep the gateway's keys in a token, through this library. The PIN is ROOST_PKCS11_PIN (off).")
    private @Nullable Path library;

    @Option(names = "--pkcs11-token", paramLabel = "LABEL", description = "The label of that token (roost).")
    private String label = "roost";

    Optional<HardwareToken> open(Optional<String> pin) {
        return Optional.ofNullable(library)
                .map(file -> HardwareToken.open(
                        file,
                        label,
                        pin.orElseThrow(() -> new CommandFailure(
                                        "--pkcs11-library needs the token's PIN in ROOST_PKCS11_PIN"))
                                .toCharArray()));
    }
}
