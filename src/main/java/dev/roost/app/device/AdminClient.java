package dev.roost.app.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** The gateway's REST routes for devices. Every failure is a CommandFailure that names its cause. */
public final class AdminClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_ANSWER_BYTES = 32 * 1024 * 1024;
    private static final JsonMapper JSON = new JsonMapper();

    // It follows no redirect, so the token goes to this address alone.
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final String base;
    private final AdminToken token;

    public AdminClient(String url, AdminToken token) {
        String typed = url.strip();
        base = CharMatcher.is('/').trimTrailingFrom(typed.contains("://") ? typed : "http://" + typed);
        this.token = token;
        String problem = "--url is not an HTTP address such as http://localhost:8080";
        try {
            URI uri = HttpRequest.newBuilder(URI.create(base)).build().uri();
            if (uri.getPort() > 0xffff
                    || uri.getUserInfo() != null
                    || uri.getQuery() != null
                    || uri.getFragment() != null) {
                throw new CommandFailure(problem);
            }
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(problem, e);
        }
    }

    /** Authorizes a device. A name or location that is left out stays as it was. */
    public JsonNode add(Identity identity, Optional<String> name, Optional<String> location)
            throws InterruptedException {
        ObjectNode body = JSON.createObjectNode().put("identity", identity.toString());
        name.ifPresent(text -> body.put("name", text));
        location.ifPresent(text -> body.put("location", text));
        return call(request("")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString())));
    }

    public JsonNode show(Identity identity) throws InterruptedException {
        return call(request("/" + identity));
    }

    public JsonNode revoke(Identity identity) throws InterruptedException {
        return call(request("/" + identity + "/revoke").POST(HttpRequest.BodyPublishers.noBody()));
    }

    /** Passes on every device, or those in one state, a page at a time. */
    public void list(Optional<String> state, Consumer<JsonNode> each) throws InterruptedException {
        pages(
                "?limit=1000"
                        + state.map(name -> "&state=" + URLEncoder.encode(name, UTF_8))
                                .orElse(""),
                each);
    }

    /** Passes on a device's stored readings, oldest first. */
    public void history(Identity identity, Consumer<JsonNode> each) throws InterruptedException {
        pages("/" + identity + "/readings?limit=200", each);
    }

    private void pages(String first, Consumer<JsonNode> each) throws InterruptedException {
        String next = first;
        while (true) {
            JsonNode page = call(request(next));
            if (!page.path("items").isArray()) {
                throw notRoost();
            }
            page.path("items").forEach(each);
            if (!page.hasNonNull("next")) {
                return;
            }
            next = first + "&after=" + URLEncoder.encode(page.path("next").asText(), UTF_8);
        }
    }

    private HttpRequest.Builder request(String route) {
        return HttpRequest.newBuilder(URI.create(base + "/api/v1/devices" + route))
                .timeout(TIMEOUT)
                .header("Authorization", token.header());
    }

    private JsonNode call(HttpRequest.Builder request) throws InterruptedException {
        int status;
        JsonNode body;
        try {
            HttpResponse<InputStream> response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            status = response.statusCode();
            try (InputStream input = response.body()) {
                body = parse(input.readNBytes(MAX_ANSWER_BYTES));
            }
        } catch (ConnectException e) {
            throw new CommandFailure("cannot connect to " + base + "; start 'roost serve', or give --url", e);
        } catch (IOException e) {
            throw new CommandFailure("no usable answer from " + base + ": " + e.getMessage(), e);
        }
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
            throw new CommandFailure("the gateway at " + base + " does not accept the token from " + token);
        }
        if (status / 100 != 2) {
            throw new CommandFailure(body.path("detail").asText(base + " answered with HTTP status " + status));
        }
        if (!body.isObject()) {
            throw notRoost();
        }
        return body;
    }

    private static JsonNode parse(byte[] body) throws IOException {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException e) {
            // A proxy's error page has no detail, but its status is still worth reporting.
            return MissingNode.getInstance();
        }
    }

    private CommandFailure notRoost() {
        return new CommandFailure(base + " does not answer as a Roost gateway does");
    }
}
