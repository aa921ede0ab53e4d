package dev.roost.app.device;

import dev.roost.verifier.Identity;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code roost psk}. */
@Command(name = "psk", description = "Make and revoke pre-shared keys for DTLS.")
public final class PreSharedKeyCommand {
    @Command(
            name = "create",
            description =
                    "Make a key for a device or an application, in place of any it had. It cannot be shown again.")
    void create(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(
                options.connect().send("POST", "/pre-shared-keys/" + identity),
                made -> List.of(made.path("key").asText()));
    }

    @Command(name = "revoke", description = "Delete a key, and end its holder's DTLS sessions.")
    void revoke(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(
                options.connect().send("DELETE", "/pre-shared-keys/" + identity),
                revoked -> List.of("The pre-shared key of " + identity + " is revoked."));
    }
}
