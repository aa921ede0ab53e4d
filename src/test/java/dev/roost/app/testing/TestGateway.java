package dev.roost.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.roost.app.serve.Gateway;
import dev.roost.app.serve.Settings;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP.Code;

/** A real gateway on loopback, in this process or in one of its own, with the clients that tests need. */
public final class TestGateway implements AutoCloseable {
    public static final String TOKEN = "token-for-tests";
    public static final String TEMPERATURE = "</temp>;rt=\"temperature\"";

    /** The gateway's clock, if it runs in this process. */
    public final MovableClock clock = new MovableClock();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<RawClient> clients = new ArrayList<>();
    private final Path folder;
    private final boolean ownProcess;
    private final Map<String, String> environment =
            new HashMap<>(Map.of("ROOST_ADMIN_TOKEN", TOKEN, "ROOST_DATABASE_PASSWORD", PostgresServer.PASSWORD));
    private final Optional<String> database;
    private List<String> flags;
    private Gateway gateway;
    private RoostProcess process;
    private RawClient coap;
    private final int coapPort = Ports.next();
    private final int httpPort = Ports.next();
    private final int coapsPort = Ports.next();

    private TestGateway(
            Path folder,
            boolean ownProcess,
            Optional<String> database,
            Map<String, String> variables,
            String... flags) {
        this.database = database;
        environment.putAll(variables);
        this.folder = folder;
        this.ownProcess = ownProcess;
        this.flags = List.of(flags);
        start();
    }

    /** Starts a gateway in this process, with its data under the folder. */
    public static TestGateway in(Path folder, String... flags) {
        return with(Map.of(), folder, flags);
    }

    /** The same, with these environment variables. The property roost.postgres puts all such gateways on PostgreSQL. */
    public static TestGateway with(Map<String, String> variables, Path folder, String... flags) {
        return new TestGateway(
                folder,
                false,
                Boolean.getBoolean("roost.postgres")
                        ? Optional.of(PostgresServer.shared().newDatabase())
                        : Optional.empty(),
                variables,
                flags);
    }

    /** One of the gateways that share this database. */
    public static TestGateway sharing(
            String database, boolean ownProcess, Map<String, String> variables, Path folder, String... flags) {
        return new TestGateway(folder, ownProcess, Optional.of(database), variables, flags);
    }

    /** Starts {@code roost serve} as a process, which {@link #kill} ends with SIGKILL. */
    public static TestGateway asProcess(Path folder, String... flags) {
        return new TestGateway(folder, true, Optional.empty(), Map.of(), flags);
    }

    /** Starts again after a stop, on the same ports. */
    public void start() {
        List<String> arguments = new ArrayList<>(List.of(
                "--data",
                data().toString(),
                "--bind",
                "127.0.0.1",
                "--coap-port",
                "" + coapPort,
                "--coaps-port",
                "" + coapsPort,
                "--http-port",
                "" + httpPort));
        arguments.addAll(flags);
        database.ifPresent(url -> arguments.addAll(List.of("--database", url)));
        if (ownProcess) {
            arguments.add(0, "serve");
            process = new RoostProcess(folder, environment, arguments);

            process.awaitMatch("http://127.0.0.1:(\\d+)\\s");

        } else {
            gateway = Gateway.start(Settings.of(arguments.toArray(String[]::new))
                    .withAdminToken(TOKEN)
                    .withEnvironment(name -> Optional.ofNullable(environment.get(name)))
                    .withClock(clock)
                    .withAckTimeout(Duration.ofMillis(100)));
        }
        coap = newClient();
    }

    public void stop() {
        if (ownProcess) {
            process.terminate();
        } else {
            gateway.close();
        }
    }

    public void kill() {
        process.close();
    }

    public void restart() {
        stop();
        start();
    }

    public void restartWith(String... otherFlags) {
        flags = List.of(otherFlags);
        restart();
    }

    public Gateway gateway() {
        return gateway;
    }

    public RoostProcess process() {
        return process;
    }

    public Path data() {
        return folder.resolve("data");
    }

    public int coapPort() {
        return coapPort;
    }

    public int coapsPort() {
        return coapsPort;
    }

    public String coapsUri() {
        return "coaps://127.0.0.1:" + coapsPort;
    }

    public String coapUri() {
        return "coap://127.0.0.1:" + coapPort;
    }

    public String httpUri() {
        return "http://127.0.0.1:" + httpPort;
    }

    public RawClient coap() {
        return coap;
    }

    /** A client on a port of its own, which is closed with the gateway. */
    public synchronized RawClient newClient() {
        RawClient client = new RawClient(coapPort);
        clients.add(client);
        return client;
    }

    /** A request with the token; a null body is none. */
    public HttpResponse<String> http(String method, String path, String body) {
        return http(method, path, body, "Authorization", "Bearer " + TOKEN, "Content-Type", "application/json");
    }

    /** A request with just these headers, given as names and values. */
    public HttpResponse<String> http(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(httpUri() + path))
                .timeout(Duration.ofSeconds(30))
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body));
        return http.sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }

    public static JsonNode parseJson(String text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (IOException e) {
            throw new AssertionError("not JSON: " + text, e);
        }
    }

    public int authorize(Identity identity) {
        return http("POST", "/api/v1/devices", "{\"identity\":\"" + identity + "\"}")
                .statusCode();
    }

    public int revoke(Identity identity) {
        return http("POST", "/api/v1/devices/" + identity + "/revoke", null).statusCode();
    }

    public JsonNode device(Identity identity) {
        return parseJson(http("GET", "/api/v1/devices/" + identity, null).body());
    }

    /** All pages of a device's readings. */
    public List<JsonNode> history(Identity identity) {
        List<JsonNode> items = new ArrayList<>();
        for (String after = ""; after != null; ) {
            JsonNode page =
                    parseJson(http("GET", "/api/v1/devices/" + identity + "/readings?limit=1000&after=" + after, null)
                            .body());
            page.get("items").forEach(items::add);
            after = page.get("next").textValue();
        }
        return items;
    }

    public List<Long> sequences(Identity identity) {
        return history(identity).stream()
                .map(item -> item.get("sequence").asLong())
                .toList();
    }

    public Reply register(TestSensor sensor) {
        return register(sensor, "/rd", TEMPERATURE);
    }

    public Reply register(TestSensor sensor, String target, String document) {
        Reply reply = coap.request(Code.POST, target, 18, sensor.cose(target, sensor.links(document)));
        if (reply.code().equals("2.01")) {
            sensor.handle = reply.options().getLocationPath().get(1);
        }
        return reply;
    }

    /** Authorizes and registers a new sensor with the topic /temp. */
    public TestSensor enroll() {
        return enroll(new TestSensor(), "/rd", TEMPERATURE);
    }

    public TestSensor enroll(TestSensor sensor, String target, String document) {
        assertThat(authorize(sensor.identity)).isIn(200, 201);
        assertThat(register(sensor, target, document).outcome()).isEqualTo("2.01");
        return sensor;
    }

    public Reply put(String target, byte[] cose) {
        return coap.request(Code.PUT, target, 18, cose);
    }

    public Reply publish(TestSensor sensor, double value) {
        return publish(sensor, "/temp", TestSensor.senml(value));
    }

    public Reply publish(TestSensor sensor, String path, byte[] pack) {
        return put(sensor.topic(path), sensor.cose(sensor.topic(path), pack));
    }

    @Override
    public synchronized void close() {
        clients.forEach(RawClient::close);
        if (ownProcess) {
            kill();
        } else {
            gateway.close();
        }
    }
}
