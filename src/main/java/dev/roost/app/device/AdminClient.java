package dev.roost.app.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import dev.roost.app.cli.Authorities;
import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;

/** The gateway's REST routes for devices. Every failure is a CommandFailure that names its cause. */
public final class AdminClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_ANSWER_BYTES = 32 * 1024 * 1024;
    private static final JsonMapper JSON = new JsonMapper();

    private final HttpClient http;
    private final String base;
    private final AdminToken token;

    public AdminClient(String url, AdminToken token, Optional<Path> authorities) {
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
        if (authorities.isPresent() && !isHttps()) {
            throw new CommandFailure("--ca needs a --url that starts with https://");
        }
        // It follows no redirect, so the token goes to this address alone.
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
        authorities.map(AdminClient::trusting).ifPresent(client::sslContext);
        http = client.build();
    }

    private boolean isHttps() {
        return base.toLowerCase(Locale.ROOT).startsWith("https://");
    }

    private static SSLContext trusting(Path authorities) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, Authorities.read("--ca", authorities).getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has TLS", e);
        }
    }

    /** Authorizes a device. A name or location that is left out stays as it was. */
    public JsonNode add(Identity identity, Optional<String> name, Optional<String> location)
            throws InterruptedException {
        ObjectNode body = JSON.createObjectNode().put("identity", identity.toString());
        name.ifPresent(text -> body.put("name", text));
        location.ifPresent(text -> body.put("location", text));
        return send("POST", "/devices", body);
    }

    public JsonNode show(Identity identity) throws InterruptedException {
        return get("/devices/" + identity);
    }

    public JsonNode revoke(Identity identity) throws InterruptedException {
        return send("POST", "/devices/" + identity + "/revoke");
    }

    /** Passes on every device, or those in one state, page by page. */
    public void list(Optional<String> state, Consumer<JsonNode> each) throws InterruptedException {
        pages(
                "/devices?limit=1000"
                        + state.map(name -> "&state=" + URLEncoder.encode(name, UTF_8))
                                .orElse(""),
                each);
    }

    /** Passes on a device's readings, oldest first. */
    public void history(Identity identity, Consumer<JsonNode> each) throws InterruptedException {
        pages("/devices/" + identity + "/readings?limit=200", each);
    }

    /** Routes are what follows {@code /api/v1}. */
    public JsonNode get(String route) throws InterruptedException {
        return send("GET", route);
    }

    public JsonNode send(String method, String route) throws InterruptedException {
        return call(request(route).method(method, HttpRequest.BodyPublishers.noBody()));
    }

    public JsonNode send(String method, String route, JsonNode body) throws InterruptedException {
        return send(method, route, "application/json", body.toString().getBytes(UTF_8));
    }

    public JsonNode send(String method, String route, String type, byte[] body) throws InterruptedException {
        return call(request(route)
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    /** Copies an answer of any size and type. */
    public void download(String route, OutputStream destination) throws InterruptedException {
        exchange(request(route), input -> input.transferTo(destination));
    }

    /** Passes on the items of every page. The first route must have a query. */
    public void pages(String first, Consumer<JsonNode> each) throws InterruptedException {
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
        return HttpRequest.newBuilder(URI.create(base + "/api/v1" + route))
                .timeout(TIMEOUT)
                .header("Authorization", token.header());
    }

    private JsonNode call(HttpRequest.Builder request) throws InterruptedException {
        JsonNode body = exchange(request, AdminClient::parse);
        if (!body.isObject()) {
            throw notRoost();
        }
        return body;
    }

    private interface BodyReader<T> {
        T read(InputStream body) throws IOException;
    }

    private <T> T exchange(HttpRequest.Builder request, BodyReader<T> reader) throws InterruptedException {
        try {
            HttpResponse<InputStream> response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            int status = response.statusCode();
            try (InputStream body = response.body()) {
                if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
                    throw new CommandFailure("the gateway at " + base + " does not accept the token from " + token);
                }
                if (status / 100 != 2) {
                    throw new CommandFailure(
                            parse(body).path("detail").asText(base + " answered with HTTP status " + status));
                }
                return reader.read(body);
            }
        } catch (ConnectException e) {
            throw new CommandFailure("cannot connect to " + base + "; start 'roost serve', or give --url", e);
        } catch (SSLException e) {
            throw new CommandFailure(
                    "no trusted HTTPS connection to " + base + ": "
                            + Throwables.getRootCause(e).getMessage() + " (see --ca and --url)",
                    e);
        } catch (IOException e) {
            throw new CommandFailure(
                    "no usable answer from " + base + ": " + e.getMessage()
                            + (isHttps() ? "" : "; if it serves HTTPS, start --url with https://"),
                    e);
        }
    }

    private static JsonNode parse(InputStream body) throws IOException {
        try {
            return JSON.readTree(body.readNBytes(MAX_ANSWER_BYTES));
        } catch (JsonProcessingException e) {
            // A proxy's error page has no detail, but its status is still worth reporting.
            return MissingNode.getInstance();
        }
    }

    private CommandFailure notRoost() {
        return new CommandFailure(base + " does not answer as a Roost gateway does");
    }
}
