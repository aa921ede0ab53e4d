package dev.roost.app.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Walks the document that the gateway serves, so a new route is tested as soon as it is described. */
class OpenApiTest extends WithGateway {
    private static final String ADMIN = TestGateway.TOKEN;
    private static final Pattern PAGES = Pattern.compile("GET /((console|docs)(/.*)?|openapi.json)?");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private JsonNode document;
    private String readOnly;

    private record Route(String method, String template, JsonNode path, JsonNode operation) {
        @Override
        public String toString() {
            return method + " " + template;
        }
    }

    private record Answer(int status, String type, String body) {
        String detail(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            assertThat(type).isEqualTo("application/problem+json");
            return TestGateway.parseJson(body).get("detail").asText();
        }
    }

    @BeforeAll
    void readDocument() {
        document = TestGateway.parseJson(
                gateway.http("GET", "/openapi.json", null, new String[0]).body());
        readOnly = TestGateway.parseJson(
                        gateway.http("POST", "/api/v1/tokens", "{\"name\":\"walker\",\"role\":\"read-only\"}")
                                .body())
                .get("token")
                .asText();
    }

    Stream<Route> routes() {
        return document.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .filter(member -> member.getValue().isObject())
                        .map(member -> new Route(
                                member.getKey().toUpperCase(Locale.ROOT),
                                path.getKey(),
                                path.getValue(),
                                member.getValue())));
    }

    Stream<Route> routesWithBodies() {
        return routes().filter(route -> route.operation().has("requestBody"));
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? document.requiredAt(node.get("$ref").asText().substring(1)) : node;
    }

    private Map<String, String> examples(Route route) {
        return Stream.of(route.path(), route.operation())
                .flatMap(holder -> holder.path("parameters").valueStream())
                .map(this::resolve)
                .filter(parameter -> parameter.has("example"))
                .collect(Collectors.toMap(
                        parameter -> parameter.get("name").asText(),
                        parameter -> parameter.get("example").asText()));
    }

    private String exampleBody(Route route) {
        JsonNode example = resolve(route.operation().path("requestBody")).findPath("example");
        return example.isObject() ? example.toString() : example.asText();
    }

    private Answer send(Route route, String token, String body) throws Exception {
        return send(route, examples(route), token, body);
    }

    private Answer send(Route route, Map<String, String> parameters, String token, String body) throws Exception {
        Map<String, String> query = new HashMap<>(parameters);
        String path = PLACEHOLDER.matcher(route.template()).replaceAll(name -> query.remove(name.group(1)));
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(gateway.httpUri() + path + "?"
                        + Joiner.on('&').withKeyValueSeparator('=').join(query)))
                .timeout(Duration.ofSeconds(30))
                .method(route.method(), HttpRequest.BodyPublishers.ofString(body));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<InputStream> response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        String type = response.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
        try (InputStream content = response.body()) {
            return new Answer(
                    response.statusCode(),
                    type,
                    type.endsWith("json") ? new String(content.readAllBytes(), UTF_8) : "");
        }
    }

    @Test
    void theDocumentHasExactlyTheServersRoutes() {
        assertThat(routes().map(Route::toString))
                .containsExactlyInAnyOrderElementsOf(gateway.gateway().httpRoutes().stream()
                        .filter(route -> !route.startsWith("HEAD ")
                                && !PAGES.matcher(route).matches())
                        .toList());
        assertThat(routes().map(route -> route.operation().required("operationId")))
                .doesNotHaveDuplicates();
        assertThat(document.findParents("$ref"))
                .allMatch(reference -> resolve(reference).isObject());
    }

    @ParameterizedTest
    @MethodSource("routes")
    void onlyTheHealthCheckAnswersWithoutAToken(Route route) throws Exception {
        assertThat(route.operation().has("security")).isEqualTo(route.template().equals("/health"));
        if (route.operation().has("security")) {
            assertThat(send(route, null, "").status()).isEqualTo(200);
        } else {
            assertThat(send(route, null, exampleBody(route)).detail(401)).contains("send a token");
            assertThat(send(route, "wrong", exampleBody(route)).detail(401)).contains("no such token");
        }
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aReadOnlyTokenIsRefusedExactlyWhereTheDocumentSays(Route route) throws Exception {
        Answer answer = send(route, readOnly, exampleBody(route));
        if (route.operation().get("responses").has("403")) {
            assertThat(answer.detail(403)).contains("read-only");
        } else {
            assertThat(route.method()).isEqualTo("GET");
            assertThat(answer.status()).isIn(200, 400, 404);
        }
    }

    @ParameterizedTest
    @MethodSource("routesWithBodies")
    void aBadBodyGetsAProblemThatNamesTheCause(Route route) throws Exception {
        if (exampleBody(route).startsWith("{")) {
            assertThat(send(route, ADMIN, "{\"name\":").detail(400)).contains("JSON");
            assertThat(send(route, ADMIN, "[]").detail(400)).contains("not a JSON object");
            assertThat(send(route, ADMIN, "{\"nmae\":1}").detail(400)).contains("nmae");
            assertThat(send(route, ADMIN, "{\"a\":1,\"a\":1}").detail(400)).containsIgnoringCase("duplicate");
            assertThat(send(route, ADMIN, "[".repeat(5000)).detail(400)).containsIgnoringCase("nest");
            assertThat(send(route, ADMIN, " ".repeat(65_537)).detail(413)).contains("at most 65536 bytes");
        } else {
            assertThat(send(route, ADMIN, "identity\nxyz\n").detail(400)).contains("row 2");
            assertThat(send(route, ADMIN, " ".repeat(BodyLimits.FILE_BYTES + 1)).detail(413))
                    .contains("at most 33554432 bytes");
        }
        assertThat(send(route, ADMIN, "").detail(400)).containsPattern("(?i)empty|needs a body");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void theExampleSucceedsAndItsAnswerIsAsDescribed(Route route) throws Exception {
        Answer answer = send(route, subjectsFor(route), ADMIN, exampleBody(route));
        JsonNode described = resolve(route.operation().get("responses").path(String.valueOf(answer.status())));
        assertThat(answer.status()).as(answer.body()).isIn(200, 201);
        JsonNode schema = described.required("content").required(answer.type()).required("schema");
        if (answer.type().endsWith("json")) {
            assertFits(TestGateway.parseJson(answer.body()), schema, "the answer");
        }
    }

    /** Makes the device, kit, command or token that the route is about. */
    private Map<String, String> subjectsFor(Route route) {
        Map<String, String> parameters = new HashMap<>(examples(route));
        TestSensor sensor = new TestSensor();
        String identity = sensor.identity.toString();
        parameters.replace("identity", identity);
        if (route.template().contains("/pending/")) {
            gateway.register(sensor);
            parameters.put("digits", identity);
        } else if (route.template().contains("/kits")) {
            gateway.http("POST", "/api/v1/kits", "{\"identity\":\"" + identity + "\"}");
        } else if (route.template().contains("/applications/")
                || route.template().contains("/pre-shared-keys/")) {
            gateway.http("POST", "/api/v1/applications", "{\"identity\":\"" + identity + "\"}");
            gateway.http("POST", "/api/v1/pre-shared-keys/" + identity, null);
        } else if (route.template().contains("/tokens/")) {
            gateway.http("POST", "/api/v1/tokens", "{\"name\":\"" + identity + "\",\"role\":\"admin\"}");
            parameters.put("name", identity);
        } else {
            gateway.publish(gateway.enroll(sensor, "/rd", TestGateway.TEMPERATURE), 1);
            gateway.put(sensor.topic(), new byte[1]);
            String command = gateway.http("POST", "/api/v1/devices/" + identity + "/commands", "{\"name\":\"open\"}")
                    .body();
            parameters.replace("id", TestGateway.parseJson(command).get("id").asText());
        }
        return parameters;
    }

    /** Stricter than JSON Schema: a member that the document leaves out is a fault. */
    private void assertFits(JsonNode value, JsonNode reference, String place) {
        JsonNode schema = resolve(reference);
        assertThat(schema.isObject()).as("%s is described", place).isTrue();
        if (value.isNull()) {
            assertThat(schema.path("nullable").asBoolean())
                    .as("%s may be null", place)
                    .isTrue();
            return;
        }
        String type = value.isIntegralNumber()
                ? "integer"
                : value.getNodeType().name().toLowerCase(Locale.ROOT);
        assertThat(schema.path("type").asText(type)).as(place).isEqualTo(type);
        if (schema.has("enum")) {
            assertThat(schema.get("enum")).as(place).contains(value);
        } else if (schema.has("items")) {
            value.forEach(item -> assertFits(item, schema.get("items"), place + "[]"));
        } else if (schema.has("properties")) {
            value.forEachEntry((name, member) ->
                    assertFits(member, schema.get("properties").path(name), place + "." + name));
        }
    }
}
