package dev.roost.app.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code roost device scan}: for a scanner that types each code and then Enter. */
@Command(
        name = "scan",
        description = "Authorize each device or kit whose label is scanned, one a line, until the input ends.")
final class ScanCommand implements Callable<Integer> {
    private static final String KIT = "KIT";

    @Option(names = "--location", paramLabel = "TEXT", description = "Where they all are.")
    private @Nullable String location;

    @Mixin
    private AdminOptions options = new AdminOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        AdminClient client = options.connect();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        int failures = 0;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String code = line.strip();
            try {
                if (!code.isEmpty()) {
                    options.print(admit(client, code), DeviceText::state);
                }
            } catch (IllegalArgumentException | CommandFailure e) {
                failures++;
                JsonNode failure = JsonNodeFactory.instance
                        .objectNode()
                        .put("scanned", code)
                        .put("error", e.getMessage());
                options.print(failure, unused -> List.of(Quote.of(code) + " is NOT authorized: " + e.getMessage()));
            }
        }
        return failures == 0 ? 0 : 1;
    }

    private JsonNode admit(AdminClient client, String code) throws InterruptedException {
        boolean kit = code.regionMatches(true, 0, KIT, 0, KIT.length());
        Identity identity = Identity.parse(kit ? code.substring(KIT.length()) : code);
        return client.send(
                "POST",
                (kit ? "/kits" : "/devices") + "?keepRevoked=true",
                JsonNodeFactory.instance
                        .objectNode()
                        .put("identity", identity.toString())
                        .put("location", location));
    }
}
