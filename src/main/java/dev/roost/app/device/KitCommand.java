package dev.roost.app.device;

import dev.roost.verifier.Identity;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roost kit}. */
@Command(name = "kit", description = "Authorize, list and revoke kits: boxes of devices that one scan admits.")
public final class KitCommand {
    @Command(name = "add", description = "Authorize a kit. Its members take its location.")
    void add(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Mixin DetailsOptions details,
            @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(
                options.connect().send("POST", "/kits", details.toJson().put("identity", identity.toString())),
                DeviceText::state);
    }

    @Command(name = "list", description = "List kits, each with the members that are known.")
    void list(@Mixin AdminOptions options) throws InterruptedException {
        options.connect().pages("/kits?limit=1000", kit -> options.print(kit, DeviceText::kit));
    }

    @Command(name = "revoke", description = "Refuse all the members of a kit, registered or not.")
    void revoke(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(options.connect().send("POST", "/kits/" + identity + "/revoke"), DeviceText::state);
    }

    @Command(name = "labels", description = "Write a page of QR labels to print, for these kits or for all.")
    void labels(
            @Parameters(paramLabel = "IDENTITY", arity = "0..*") @Nullable List<Identity> identities,
            @Option(
                            names = "--output",
                            paramLabel = "FILE",
                            description = "The HTML file (default: labels.html).",
                            defaultValue = "labels.html")
                    Path output,
            @Mixin AdminOptions options)
            throws InterruptedException {
        Labels.write(true, identities, output, options);
    }
}
