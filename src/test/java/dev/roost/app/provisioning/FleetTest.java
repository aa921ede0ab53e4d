package dev.roost.app.provisioning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.Main;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.registry.Details;
import dev.roost.verifier.Identity;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetTest extends WithGateway {
    private static final String DEVICES = "/api/v1/devices";

    @TempDir
    Path folder;

    private JsonNode json(String method, String path, String body, int status) {
        HttpResponse<String> response = gateway.http(method, path, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return TestGateway.parseJson(response.body());
    }

    private HttpResponse<String> upload(String query, String sheet) {
        return gateway.http(
                "POST",
                DEVICES + "/import" + query,
                sheet,
                "Authorization",
                "Bearer " + TestGateway.TOKEN,
                "Content-Type",
                "text/csv");
    }

    private String roost(String... arguments) {
        StringWriter output = new StringWriter();
        int status = Main.commandLine(Map.of("ROOST_URL", gateway.httpUri(), "ROOST_ADMIN_TOKEN", TestGateway.TOKEN))
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(arguments);
        assertThat(status).as("%s", output).isZero();
        return output.toString();
    }

    private String state(TestSensor sensor) {
        return gateway.device(sensor.identity).path("state").asText("unknown");
    }

    @Test
    void anImportIsWholeOrNothingNeverLiftsARevocationAndCanBeTriedFirst() throws IOException {
        TestSensor fresh = new TestSensor();
        TestSensor active = gateway.enroll();
        TestSensor revoked = gateway.enroll();
        gateway.revoke(revoked.identity);
        String sheet = "identity,name\n" + fresh.identity + ",=A1\n" + active.identity + ",Boiler\n" + revoked.identity
                + ",Gone\n";
        String file = Files.writeString(folder.resolve("devices.csv"), sheet).toString();

        assertThat(upload("", sheet + "oops").body()).contains("row 5", "nothing was imported");
        assertThat(upload("?dry-run=true", sheet).statusCode()).isEqualTo(400);
        assertThat(upload("?dryRun", sheet).body()).contains("\"dryRun\":true");
        assertThat(roost("device", "import", "--dry-run", file))
                .contains("1 new, 1 updated, 0 unchanged", revoked.identity + " stays revoked");
        assertThat(state(fresh)).isEqualTo("unknown");

        roost("device", "import", file);
        assertThat(List.of(state(fresh), state(active), state(revoked)))
                .containsExactly("authorized", "active", "revoked");
        assertThat(gateway.coap().get("/rd-lookup/ep?name=Boiler").links()).hasSize(1);
        roost("device", "export", file);
        assertThat(Files.readString(Path.of(file))).contains("'=A1").doesNotContain(revoked.identity.toString());
        assertThat(roost("device", "import", file)).contains("0 new, 0 updated");
    }

    @Test
    void lastDigitsSelectOnePendingDeviceAndAdmitNothing() {
        Map<String, TestSensor> byEnding = new HashMap<>();
        TestSensor twin = null;
        TestSensor sensor = null;
        // About 5,000 keys give two that end in the same six digits, which is the very risk.
        while (twin == null) {
            sensor = new TestSensor();
            twin = byEnding.put(sensor.identity.toString().substring(26), sensor);
        }
        String digits = sensor.identity.toString().substring(26);
        String match = "/api/v1/pending/match?digits=";
        json("GET", match + digits, null, 404);
        gateway.register(sensor);
        json("GET", match + digits.substring(1), null, 400);
        assertThat(roost("device", "match", digits.toUpperCase(Locale.ROOT)))
                .contains("roost device add " + sensor.identity, "Anyone can make a key");
        assertThat(state(sensor)).isEqualTo("pending");

        gateway.register(twin);
        assertThat(json("GET", match + digits, null, 409).toString())
                .doesNotContain(sensor.identity.toString(), twin.identity.toString());
        roost("device", "dismiss", twin.identity.toString());
        assertThat(state(twin)).isEqualTo("unknown");
        json("DELETE", "/api/v1/pending/" + gateway.enroll().identity, null, 404);
    }

    @Test
    void aReplacementTakesOverNameAndLocation() {
        TestSensor old = gateway.enroll();
        TestSensor successor = new TestSensor();
        roost("device", "set", old.identity.toString(), "--name", "Freezer", "--location", "Lab");
        gateway.register(successor);
        json("POST", DEVICES + "/" + old.identity + "/replace", "{\"identity\":\"" + old.identity + "\"}", 400);
        roost("device", "replace", old.identity.toString(), successor.identity.toString());

        expect(gateway.publish(old, 1), "4.03 revoked");
        expect(gateway.register(successor), "2.01");
        assertThat(gateway.coap().get("/rd-lookup/ep?name=Freezer&location=Lab").links())
                .extracting(link -> link.attribute("ep").orElseThrow())
                .containsExactly(successor.identity.toString());
        assertThat(json("PATCH", DEVICES + "/" + old.identity, "{\"name\":\"\"}", 200)
                        .get("state")
                        .asText())
                .isEqualTo("revoked");
        json("POST", DEVICES + "?keepRevoked=true", "{\"identity\":\"" + old.identity + "\"}", 409);
    }

    @Test
    void deletingTakesTheDataAndLeavesTheCountersFloor() {
        TestSensor sensor = gateway.enroll();
        String oldHandle = sensor.handle;
        byte[] registration = sensor.cose("/rd", sensor.links("</temp>"));
        gateway.coap().request(Code.POST, "/rd", 18, registration);
        byte[] reading = sensor.cose(sensor.topic(), TestSensor.senml(1));
        gateway.put(sensor.topic(), reading);
        RawClient observer = gateway.newClient();
        observer.observe(sensor.topic());

        roost("device", "delete", sensor.identity.toString());
        expect(observer.next(), "4.04 unknown-topic");
        assertThat(gateway.coap().get("/rd-lookup/ep?ep=" + sensor.identity).links())
                .isEmpty();
        gateway.restart();
        json("DELETE", DEVICES + "/" + sensor.identity, null, 404);

        assertThat(gateway.authorize(sensor.identity)).isEqualTo(201);
        expect(gateway.coap().request(Code.POST, "/rd", 18, registration), "4.01 replay");
        expect(gateway.register(sensor), "2.01");
        expect(gateway.put(sensor.topic(), reading), "4.01 replay");
        expect(gateway.coap().get(sensor.topic()), "4.04 unknown-topic");
        assertThat(gateway.history(sensor.identity)).isEmpty();
        assertThat(sensor.handle).isNotEqualTo(oldHandle);
    }

    @Test
    void silentDevicesAreCountedAndFoundAndSearchIgnoresCase() {
        TestSensor sensor = gateway.enroll(new TestSensor(), "/rd?lt=60", TestGateway.TEMPERATURE);
        roost("device", "set", sensor.identity.toString(), "--location", "Kühlraum 100%");
        int before = json("GET", "/api/v1/fleet", null, 200).get("silent").asInt();
        gateway.clock.advance(Duration.ofSeconds(61));

        assertThat(json("GET", "/api/v1/fleet", null, 200).get("silent").asInt())
                .isEqualTo(before + 1);
        assertThat(roost("device", "list", "silent")).contains(sensor.identity + "  silent");
        for (String search : List.of(
                "KÜHLRAUM 100%", sensor.identity.toString().substring(20).toUpperCase(Locale.ROOT))) {
            assertThat(json("GET", DEVICES + "?q=" + URLEncoder.encode(search, UTF_8), null, 200)
                            .findValuesAsText("identity"))
                    .containsExactly(sensor.identity.toString());
        }
    }

    @Test
    void aSheetOfLabelsKeepsNamesAsText() throws IOException {
        TestSensor sensor = gateway.enroll();
        roost("device", "set", sensor.identity.toString(), "--name", "<script>x</script>");
        Path sheet = folder.resolve("labels.html");
        assertThat(roost(
                        "device",
                        "labels",
                        "--output",
                        sheet.toString(),
                        sensor.identity.toString(),
                        new TestSensor().identity.toString()))
                .contains("2 labels");
        assertThat(Files.readString(sheet))
                .contains("&lt;script&gt;x", sensor.identity.toString().substring(0, 4) + " ")
                .doesNotContain("<script>");
    }

    @Test
    void theScanCommandTakesLabelAfterLabelAndGoesOnAfterABadOne() {
        TestSensor sensor = new TestSensor();
        Identity kit = new TestSensor().identity;
        String scanned = new Label(sensor.identity, false, Details.NONE).code() + "\r\n4006381333931\n\n"
                + new Label(kit, true, Details.NONE).code() + "\n";
        StringWriter output = new StringWriter();
        InputStream keyboard = System.in;
        System.setIn(new ByteArrayInputStream(scanned.getBytes(UTF_8)));
        try {
            assertThat(Main.commandLine(Map.of("ROOST_URL", gateway.httpUri(), "ROOST_ADMIN_TOKEN", TestGateway.TOKEN))
                            .setOut(new PrintWriter(output))
                            .execute("device", "scan", "--location", "Floor 2"))
                    .isEqualTo(1);
        } finally {
            System.setIn(keyboard);
        }
        assertThat(output.toString()).contains("'4006381333931' is NOT authorized");
        assertThat(gateway.device(sensor.identity).get("location").asText()).isEqualTo("Floor 2");
        assertThat(roost("kit", "list")).contains(kit.toString(), "Floor 2");
        assertThat(roost("kit", "revoke", kit.toString())).contains("revoked");
    }

    @Test
    void theDirectoryCanBeBrowsedOverHttp() {
        TestSensor sensor = gateway.enroll(new TestSensor(), "/rd", "</a>;rt=browse,</b>;rt=browse,</c>");
        String route =
                "/api/v1/directory/res?limit=1&filter=" + URLEncoder.encode("rt=browse&ep=" + sensor.identity, UTF_8);
        JsonNode first = json("GET", route, null, 200);
        JsonNode second = json("GET", route + "&after=" + first.get("next").asText(), null, 200);

        assertThat(List.of(
                        first.at("/items/0/target").asText(),
                        second.at("/items/0/target").asText()))
                .containsExactly(sensor.topic("/a"), sensor.topic("/b"));
        assertThat(second.get("next").isNull()).isTrue();
        assertThat(json("GET", "/api/v1/directory/res?filter=href=" + sensor.topic("/c"), null, 200)
                        .get("items"))
                .hasSize(1);
    }
}
