package dev.roost.app.device;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.cli.Commands;
import dev.roost.app.cli.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that every device command takes. The token is not one, since command lines are public. */
public final class AdminOptions {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec spec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The gateway's HTTP address (default: http://localhost:8080).")
    private String url = "http://localhost:8080";

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description =
                    "The gateway's data folder, for its admin-token, unless ROOST_ADMIN_TOKEN is set (default: ./roost-data).")
    private Path data = Path.of("roost-data");

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description =
                    "The certificates that may vouch for an https gateway, or its own (default: those that Java trusts).")
    private @Nullable Path authorities;

    @Option(names = "--json", description = "Print JSON, for programs.")
    private boolean json;

    public AdminClient connect() {
        return new AdminClient(
                url,
                AdminToken.find(Commands.variable(requireNonNull(spec), "ROOST_ADMIN_TOKEN"), data),
                Optional.ofNullable(authorities));
    }

    public boolean json() {
        return json;
    }

    /** Prints a device as one line of JSON, or else as the text that the function makes of it. */
    public void print(JsonNode device, Function<JsonNode, List<String>> text) {
        (json ? List.of(device.toString()) : text.apply(device)).forEach(this::println);
    }

    public void println(String line) {
        requireNonNull(spec).commandLine().getOut().println(Terminal.plain(line));
    }
}
