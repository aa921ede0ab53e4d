package dev.roost.app.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.app.device.AdminOptions;
import dev.roost.app.device.DeviceText;
import java.net.URLEncoder;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roost token}. */
@Command(name = "token", description = "Make, list and revoke named tokens for people and programs.")
public final class TokenCommand {
    @Command(name = "create", description = "Make a token and print it. It cannot be shown again.")
    void create(
            @Parameters(paramLabel = "NAME", description = "Who or what will use it.") String name,
            @Option(
                            names = "--role",
                            paramLabel = "admin|read-only",
                            defaultValue = "read-only",
                            description = "What it may do (default: read-only).")
                    Role role,
            @Mixin AdminOptions options)
            throws InterruptedException {
        ObjectNode body =
                JsonNodeFactory.instance.objectNode().put("name", name).put("role", role.toString());
        options.print(
                options.connect().send("POST", "/tokens", body),
                token -> List.of(token.path("token").asText()));
    }

    @Command(name = "list", description = "List the named tokens.")
    void list(@Mixin AdminOptions options) throws InterruptedException {
        for (JsonNode item : options.connect().get("/tokens").path("items")) {
            options.print(
                    item,
                    token -> List.of("%-20s  %-9s  %s"
                            .formatted(
                                    DeviceText.time(token, "createdAt"),
                                    DeviceText.field(token, "role"),
                                    DeviceText.field(token, "name"))));
        }
    }

    @Command(name = "revoke", description = "Refuse a token from now on, and close the feeds that it has open.")
    void revoke(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions options) throws InterruptedException {
        options.print(
                options.connect()
                        .send(
                                "DELETE",
                                "/tokens/" + URLEncoder.encode(name, UTF_8).replace("+", "%20")),
                token -> List.of(DeviceText.field(token, "name") + " is revoked."));
    }
}
