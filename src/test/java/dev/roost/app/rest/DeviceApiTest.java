package dev.roost.app.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Identity;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceApiTest extends WithGateway {
    private static final String DEVICES = "/api/v1/devices";

    private static String problem(HttpResponse<String> response, int status) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        JsonNode document = TestGateway.parseJson(response.body());
        assertThat(document.get("status").asInt()).isEqualTo(status);
        return document.get("detail").asText();
    }

    private JsonNode get(String path) {
        return TestGateway.parseJson(gateway.http("GET", path, null).body());
    }

    @Test
    void authorizingKeepsWhatIsLeftOutAndTakesAnIdentityAsPeopleTypeIt() {
        Identity identity = new TestSensor().identity;
        String typed = HexFormat.ofDelimiter(":").withUpperCase().formatHex(identity.toBytes());
        assertThat(gateway.http(
                                "POST",
                                DEVICES,
                                "{\"identity\":\" " + typed + "\",\"name\":\"<b>pump</b>\",\"location\":\"Küche\"}")
                        .statusCode())
                .isEqualTo(201);
        assertThat(gateway.http("POST", DEVICES, "{\"identity\":\"" + identity + "\",\"location\":\"hall\"}")
                        .statusCode())
                .isEqualTo(200);

        JsonNode device = get(DEVICES + "/" + typed.replace(":", "%20"));
        assertThat(Stream.of("identity", "state", "name", "location", "sequence")
                        .map(field -> device.get(field).asText()))
                .containsExactly(identity.toString(), "authorized", "<b>pump</b>", "hall", "0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api/v1/devices",
                "/api/v1/unknown",
                "//api/v1/devices",
                "/health/../api/v1/devices",
                "/%61pi/v1/devices",
                "/api/v1/devices;health"
            })
    void nothingButHealthOpensWithoutTheToken(String path) {
        for (String header : List.of("", "Bearer", "Bearer wrong", "Basic " + TestGateway.TOKEN, TestGateway.TOKEN)) {
            HttpResponse<String> response = gateway.http("GET", path, null, "Authorization", header);
            problem(response, 401);
            assertThat(response.headers().firstValue("WWW-Authenticate")).contains("Bearer");
        }
        assertThat(gateway.http("GET", "/health", null, "Accept", "text/plain").statusCode())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '\'',
            value = {
                "''|body",
                "{|not valid JSON",
                "[]|not a JSON object",
                "{}|needs an identity",
                "{\"identity\":5}|must be a string",
                "{\"identity\":\"abc\"}|32 hex digits, not 3",
                "{\"identity\":\"ID\",\"nmae\":\"x\"}|nmae",
                "{\"identity\":\"ID\",\"name\":\"a\\nb\"}|line break",
                "{\"identity\":\"ID\",\"name\":\"\\ud800\"}|cannot be shown",
                "{\"identity\":\"ID\",\"identity\":\"ID\"}|Duplicate",
                "{\"identity\":\"ID\"}{}|after the end"
            })
    void aBadBodyIsNamedAndChangesNothing(String body, String cause) {
        Identity identity = new TestSensor().identity;
        assertThat(problem(gateway.http("POST", DEVICES, body.replace("ID", identity.toString())), 400))
                .containsIgnoringCase(cause);
        problem(gateway.http("GET", DEVICES + "/" + identity, null), 404);
    }

    @Test
    void otherMistakesAreProblemDocumentsToo() {
        String unknown = DEVICES + "/" + new TestSensor().identity;
        String readings = DEVICES + "/" + gateway.enroll().identity + "/readings";
        problem(gateway.http("POST", unknown + "/revoke", null), 404);
        problem(gateway.http("GET", unknown + "/readings", null), 404);
        problem(gateway.http("GET", "/api/v1/unknown", null), 404);
        problem(gateway.http("PUT", DEVICES, "{}"), 405);
        problem(gateway.http("GET", DEVICES + "/xyz", null), 400);
        problem(gateway.http("GET", DEVICES + "?state=asleep", null), 400);
        assertThat(problem(gateway.http("POST", DEVICES, "{\"name\":\"" + "x".repeat(70_000) + "\"}"), 413))
                .contains("65536");
        for (String query : List.of("limit=0", "limit=-1", "limit=x", "after=x", "after=-5")) {
            assertThat(problem(gateway.http("GET", readings + "?" + query, null), 400))
                    .startsWith(query.substring(0, 5));
        }
    }

    @Test
    void curlsDefaultContentTypeWorks() {
        String body = "{\"identity\":\"" + new TestSensor().identity + "\",\"name\":\"a&b=50%\"}";
        HttpResponse<String> response = gateway.http(
                "POST",
                DEVICES,
                body,
                "Authorization",
                "bearer " + TestGateway.TOKEN,
                "Content-Type",
                "application/x-www-form-urlencoded");
        assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
        assertThat(TestGateway.parseJson(response.body()).get("name").asText()).isEqualTo("a&b=50%");
    }

    @Test
    void historyPagesHoldAHundredByDefaultAndAThousandAtMost() {
        TestSensor sensor = gateway.enroll();
        IntStream.range(0, 1001).forEach(i -> gateway.publish(sensor, i));
        String readings = DEVICES + "/" + sensor.identity + "/readings";

        assertThat(get(readings).get("items")).hasSize(100);
        JsonNode first = get(readings + "?limit=99999999999");
        assertThat(first.get("items")).hasSize(1000);
        JsonNode last = get(readings + "?limit=1&after=" + first.get("next").asText());
        assertThat(last.at("/items/0/records/0/v").asInt()).isEqualTo(1000);
        assertThat(last.get("next").isNull()).isTrue();
    }

    @Test
    void theListPagesByStateWithoutGapsOrRepeats() {
        List<TestSensor> strangers = Stream.generate(TestSensor::new).limit(5).toList();
        strangers.forEach(gateway::register);
        List<String> listed = new ArrayList<>();
        for (String after = ""; after != null; ) {
            JsonNode page = get(DEVICES + "?state=pending&limit=2&after=" + after);
            listed.addAll(page.get("items").findValuesAsText("identity"));
            after = page.get("next").textValue();
        }
        assertThat(listed)
                .isEqualTo(strangers.stream()
                        .map(sensor -> sensor.identity.toString())
                        .sorted()
                        .toList());
    }
}
