package dev.roost.app.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Receipt;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandApiTest extends WithGateway {
    private CommandApi api;

    @BeforeEach
    void authorizeADevice() {
        api = new CommandApi(gateway, new TestSensor().identity);
        gateway.authorize(api.device());
    }

    private static void refused(HttpResponse<String> response, int status, String cause) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(TestGateway.parseJson(response.body()).get("detail").asText())
                .contains(cause);
    }

    @Test
    void aQueuedCommandHasEveryMemberAndALocation() {
        HttpResponse<String> response = api.http("POST", "/commands", "{'name':'valve','value':40,'expiresIn':'1h'}");
        JsonNode command = TestGateway.parseJson(response.body());
        Instant queued = Instant.parse(command.get("queuedAt").asText());

        assertThat(response.statusCode()).isEqualTo(201);
        assertThat(command)
                .isEqualTo(TestGateway.parseJson("""
                {"id":%s,"name":"valve","value":40,"state":"queued","queuedAt":"%s","expiresAt":"%s",
                 "deliveredAt":null,"finishedAt":null,"result":null}
                """.formatted(command.get("id"), queued, queued.plusSeconds(3600))));
        assertThat(TestGateway.parseJson(gateway.http(
                                "GET", response.headers().firstValue("Location").orElseThrow(), null)
                        .body()))
                .isEqualTo(command);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "true", "-0.1", "9007199254740991", "\"\"", "\"40\"", "\"<b>é\\n\""})
    void aValueComesBackAsItWasSent(String json) {
        assertThat(api.show(api.post("/commands", "{'name':'n','value':" + json + "}"))
                        .get("value"))
                .isEqualTo(TestGateway.parseJson(json));
    }

    @Test
    void badInputIsRefusedWithItsCause() {
        Map.ofEntries(
                        Map.entry("{}", "needs a name"),
                        Map.entry("{'name':' '}", "blank"),
                        Map.entry("{'name':'a\\u0000'}", "control"),
                        Map.entry("{'name':'\\ud800'}", "surrogate"),
                        Map.entry("{'name':'ROOST-handover'}", "built-in"),
                        Map.entry("{'name':'" + "é".repeat(17) + "'}", "at most 32 bytes"),
                        Map.entry("{'name':'n','value':'" + "x".repeat(129) + "'}", "at most 128 bytes"),
                        Map.entry("{'name':'n','value':[1]}", "a number, a string or a boolean"),
                        Map.entry("{'name':'n','value':9007199254740993}", "2^53"),
                        Map.entry("{'name':'n','value':1e999}", "2^53"),
                        Map.entry("{'name':'n','expiresIn':60}", "must be a string"),
                        Map.entry("{'name':'n','expiresIn':'soon'}", "s, m, h or d"),
                        Map.entry("{'name':'n','expiresIn':'0s'}", "1s to 365d"),
                        Map.entry("{'name':'n','expiresIn':'999999999d'}", "1s to 365d"),
                        Map.entry("{'name':'n','vlaue':1}", "vlaue"))
                .forEach((body, cause) -> refused(api.http("POST", "/commands", body), 400, cause));
        refused(api.http("POST", "/handover", "{}"), 400, "gatewayIdentity");
        refused(api.http("POST", "/handover", "{'gatewayIdentity':'12'}"), 400, "32 hex digits");
        refused(
                api.http("POST", "/handover", "{'gatewayIdentity':'" + api.device() + "','address':'http://x'}"),
                400,
                "address");
        refused(api.http("GET", "/commands?after=x", null), 400, "after");
        refused(api.http("GET", "/commands/x", null), 400, "id");
        refused(api.http("GET", "/commands/1", null), 404, "no command 1");
        refused(api.http("DELETE", "/commands/1", null), 404, "no command 1");
        assertThat(api.states()).isEmpty();
    }

    @Test
    void onlyAnAdmittedDeviceTakesCommands() {
        TestSensor stranger = new TestSensor();
        CommandApi strangers = new CommandApi(gateway, stranger.identity);
        refused(strangers.http("POST", "/commands", "{'name':'n'}"), 404, "no device");
        gateway.register(stranger);
        refused(strangers.http("POST", "/commands", "{'name':'n'}"), 409, "not authorized");
        refused(strangers.http("GET", "/commands/" + api.send("n"), null), 404, "no command");
        gateway.revoke(api.device());
        refused(api.http("POST", "/commands", "{'name':'n'}"), 409, "revoked");
    }

    @Test
    void theQueueIsBoundedAndPagesNewestFirst() {
        for (int i = 0; i < 32; i++) {
            api.send("c" + i);
        }
        refused(api.http("POST", "/commands", "{'name':'n'}"), 409, "32 commands are waiting");

        JsonNode page = api.get("/commands?limit=30");
        assertThat(page.findValuesAsText("name")).hasSize(30).startsWith("c31", "c30");
        page = api.get("/commands?limit=2&after=" + page.get("next").asText());
        assertThat(page.findValuesAsText("name")).containsExactly("c1", "c0");
        assertThat(page.get("next").isNull()).isTrue();

        gateway.clock.advance(Duration.ofDays(1));
        api.send("room-again");
    }

    @Test
    void onlyAQueuedCommandCanBeCancelled() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        String first = "/commands/" + device.api.send("first");
        String second = "/commands/" + device.api.send("second");
        device.ask(Receipt.NONE);

        refused(device.api.http("DELETE", first, null), 409, "delivered");
        assertThat(device.api.http("DELETE", second, null).body()).contains("\"cancelled\"");
        refused(device.api.http("DELETE", second, null), 409, "cancelled");
    }

    @Test
    void nothingIsQueuedBehindAHandover() {
        long id = api.post("/handover", "{'gatewayIdentity':'" + api.device() + "','address':'new.example'}");
        assertThat(api.show(id).get("address").asText()).isEqualTo("coap://new.example:5683");
        refused(api.http("POST", "/commands", "{'name':'n'}"), 409, "handover " + id);

        api.http("DELETE", "/commands/" + id, null);
        api.send("n");
    }

    @Test
    void finishedCommandsArePrunedByCountAndByAge() {
        api.post("/commands", "{'name':'patient','expiresIn':'365d'}");
        for (int i = 0; i < 103; i++) {
            api.http("DELETE", "/commands/" + api.send("c" + i), null);
        }
        api.send("last");
        assertThat(api.get("/commands?limit=1000").findValuesAsText("name"))
                .hasSize(102)
                .endsWith("c3", "patient");

        gateway.clock.advance(Duration.ofDays(32));
        await().untilAsserted(() -> assertThat(api.states()).containsExactly("queued"));
    }

    @Test
    void deletingADeviceDeletesItsCommandsButNotItsNumber() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        long old = device.api.send("old");
        assertThat(device.api.http("DELETE", "", null).statusCode()).isIn(200, 204);
        gateway.authorize(device.sensor.identity);

        assertThat(device.api.states()).isEmpty();
        assertThat(RawDevice.announces(gateway.register(device.sensor))).isFalse();
        assertThat(device.api.send("new")).isGreaterThan(old);
    }
}
