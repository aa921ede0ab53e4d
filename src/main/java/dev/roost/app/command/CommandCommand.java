package dev.roost.app.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.app.device.AdminOptions;
import dev.roost.app.sensor.Measurement;
import dev.roost.verifier.Identity;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roost command}. */
@Command(name = "command", description = "Queue, list and cancel commands for a running gateway's devices.")
public final class CommandCommand {
    private static final String EXPIRES_IN = "How long the command may wait for the device (default: 1d).";
    private static final String ROW = "%-15s %-10s %-21s %s";

    @Command(name = "send", description = "Queue a command for the device's next wake.")
    void send(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "VALUE", arity = "0..1", description = "A number, true, false or text.") @Nullable
                    String value,
            @Option(names = "--expires-in", paramLabel = "DURATION", description = EXPIRES_IN) @Nullable
                    String expiresIn,
            @Mixin AdminOptions options)
            throws InterruptedException {
        ObjectNode body = request(expiresIn).put("name", name);
        if (value != null) {
            body.putPOJO("value", Measurement.Value.parse(value, "'\"3 open\"'").plain());
        }
        options.print(options.connect().send("POST", commandsOf(identity), body), CommandCommand::queued);
    }

    @Command(name = "list", description = "List a device's commands, newest first.")
    void list(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        List<JsonNode> commands = new ArrayList<>();
        options.connect().pages(commandsOf(identity) + "?limit=1000", commands::add);
        if (!options.json()) {
            options.println(
                    commands.isEmpty()
                            ? "The device has no commands."
                            : ROW.formatted("ID", "STATE", "QUEUED", "COMMAND"));
        }
        commands.forEach(command -> options.print(command, CommandCommand::row));
    }

    @Command(name = "cancel", description = "Cancel a command that is still queued.")
    void cancel(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Parameters(paramLabel = "ID") long id,
            @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(
                options.connect().send("DELETE", commandsOf(identity) + "/" + id),
                command -> List.of("Cancelled command " + id + ": " + summary(command)));
    }

    @Command(name = "handover", description = "Make a device trust another gateway, and this one no longer.")
    void handOver(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Parameters(
                            paramLabel = "GATEWAY",
                            description =
                                    "The new gateway's Ed25519 identity for an Ed25519 device, else its P-256 identity.")
                    Identity gateway,
            @Option(
                            names = "--address",
                            paramLabel = "URI",
                            description = "The new gateway's CoAP address (default: the device keeps its address).")
                    @Nullable
                    String address,
            @Option(names = "--expires-in", paramLabel = "DURATION", description = EXPIRES_IN) @Nullable
                    String expiresIn,
            @Mixin AdminOptions options)
            throws InterruptedException {
        ObjectNode body =
                request(expiresIn).put("gatewayIdentity", gateway.toString()).put("address", address);
        options.print(
                options.connect().send("POST", "/devices/" + identity + "/handover", body), CommandCommand::queued);
    }

    private static ObjectNode request(@Nullable String expiresIn) {
        return JsonNodeFactory.instance.objectNode().put("expiresIn", expiresIn);
    }

    private static String commandsOf(Identity identity) {
        return "/devices/" + identity + "/commands";
    }

    private static List<String> queued(JsonNode command) {
        return List.of("Queued command " + command.path("id") + " until " + time(command, "expiresAt") + ": "
                + summary(command));
    }

    private static List<String> row(JsonNode command) {
        String result = command.hasNonNull("result") ? " -> " + command.get("result") : "";
        return List.of(ROW.formatted(
                command.path("id"),
                command.path("state").asText(),
                time(command, "queuedAt"),
                summary(command) + result));
    }

    private static String summary(JsonNode command) {
        return command.path("name").asText()
                + (command.hasNonNull("value") ? " " + command.get("value") : "")
                + (command.hasNonNull("address")
                        ? " at " + command.get("address").asText()
                        : "");
    }

    private static String time(JsonNode command, String member) {
        return command.path(member).asText().replaceFirst("\\.\\d+", "");
    }
}
