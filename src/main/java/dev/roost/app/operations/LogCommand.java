package dev.roost.app.operations;

import static dev.roost.app.device.DeviceText.field;
import static dev.roost.app.device.DeviceText.time;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.device.AdminClient;
import dev.roost.app.device.AdminOptions;
import dev.roost.verifier.Identity;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roost log}. */
@Command(name = "log", description = "Show what tokens have changed, and which messages were refused.")
public final class LogCommand {
    /** How much of a log to print. */
    static final class Limit {
        @Option(names = "--limit", paramLabel = "N", description = "The most entries to print (default: 100).")
        int most = 100;
    }

    @Command(name = "audit", description = "Print the changes that tokens made or tried, newest first.")
    void audit(@Mixin Limit limit, @Mixin AdminOptions options) throws InterruptedException {
        AdminClient client = options.connect();
        int left = limit.most;
        String after = "";
        do {
            JsonNode page = client.get("/audit?limit=" + left + "&after=" + URLEncoder.encode(after, UTF_8));
            page.path("items").forEach(entry -> options.print(entry, LogCommand::change));
            left -= page.path("items").size();
            after = page.path("next").asText("");
        } while (left > 0 && !after.isEmpty());
    }

    @Command(
            name = "refusals",
            description = "Print the latest refused messages, of all devices or of one, newest first.")
    void refusals(
            @Parameters(paramLabel = "IDENTITY", arity = "0..1") @Nullable Identity identity,
            @Mixin Limit limit,
            @Mixin AdminOptions options)
            throws InterruptedException {
        options.connect()
                .get("/refusals?limit=" + limit.most + "&identity=" + Objects.toString(identity, ""))
                .path("items")
                .forEach(refusal -> options.print(refusal, LogCommand::refusal));
    }

    private static List<String> change(JsonNode entry) {
        return List.of("%-20s  %-3s  %-16s  %s: %s"
                .formatted(
                        time(entry, "at"),
                        field(entry, "status"),
                        field(entry, "token"),
                        field(entry, "action"),
                        field(entry, "subject")));
    }

    private static List<String> refusal(JsonNode refusal) {
        long count = refusal.path("count").asLong();
        return List.of("%-20s  %-32s  %-21s  %s: %s%s"
                .formatted(
                        time(refusal, "at"),
                        field(refusal, "identity"),
                        field(refusal, "peer"),
                        field(refusal, "reason"),
                        field(refusal, "explanation"),
                        count > 1 ? " (" + count + " times)" : ""));
    }
}
