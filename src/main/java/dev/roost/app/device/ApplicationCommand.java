package dev.roost.app.device;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.KeyOption;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost application}. */
@Command(name = "application", description = "Admit programs to the channels, and set their rights.")
public final class ApplicationCommand {
    @Spec
    private @Nullable CommandSpec spec;

    enum Right {
        READ,
        OWN,
        NONE
    }

    @Command(name = "identity", description = "Print the identity of an application's key, making the key if needed.")
    void identity(@Mixin KeyOption key) {
        requireNonNull(spec).commandLine().getOut().println(key.open().identity());
    }

    @Command(name = "add", description = "Admit an application, or change its name or rights.")
    void add(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Option(names = "--name", paramLabel = "TEXT", description = "What people call it; '' clears it.") @Nullable
                    String name,
            @Option(
                            names = "--rights",
                            paramLabel = "RIGHT",
                            split = ",",
                            description = "All of its rights: read, own, read,own or none (a new one may read).")
                    @Nullable
                    List<Right> rights,
            @Mixin AdminOptions options)
            throws InterruptedException {
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("identity", identity.toString())
                .put("name", name);
        if (rights != null) {
            if (rights.contains(Right.NONE) && rights.size() > 1) {
                throw new CommandFailure("--rights none goes with no other right");
            }
            body.put("read", rights.contains(Right.READ)).put("own", rights.contains(Right.OWN));
        }
        options.print(options.connect().send("POST", "/applications", body), ApplicationCommand::row);
    }

    @Command(name = "list", description = "List the applications with their rights.")
    void list(@Mixin AdminOptions options) throws InterruptedException {
        JsonNode items = options.connect().get("/applications").path("items");
        items.forEach(application -> options.print(application, ApplicationCommand::row));
        if (items.isEmpty() && !options.json()) {
            options.println("There are no applications.");
        }
    }

    @Command(name = "remove", description = "End an application's sessions, and delete what it owns.")
    void remove(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(
                options.connect().send("DELETE", "/applications/" + identity),
                removed -> List.of(identity + " is removed."));
    }

    private static List<String> row(JsonNode application) {
        List<String> rights = Stream.of("read", "own")
                .filter(right -> application.path(right).asBoolean())
                .toList();
        return List.of("%s  %-8s  %s"
                .formatted(
                        DeviceText.field(application, "identity"),
                        rights.isEmpty() ? "none" : String.join(",", rights),
                        DeviceText.field(application, "name")));
    }
}
