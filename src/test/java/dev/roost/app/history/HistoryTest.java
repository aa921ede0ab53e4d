package dev.roost.app.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.roost.app.client.Run;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest extends WithGateway {
    @Test
    void selectsByTopicAndArrivalInEitherOrder() {
        TestSensor sensor = gateway.enroll(new TestSensor(), "/rd", "</temp>,</door>");
        for (String path : List.of("/temp", "/door", "/temp", "/temp")) {
            gateway.clock.advance(Duration.ofHours(1));
            gateway.publish(sensor, path, TestSensor.senml(1));
        }
        Instant second = Instant.parse(
                gateway.history(sensor.identity).get(1).get("receivedAt").asText());

        assertThat(numbers(sensor, "topic=" + sensor.topic())).containsExactly(2L, 4L, 5L);
        assertThat(numbers(sensor, "topic=/door")).containsExactly(3L);
        assertThat(numbers(sensor, "order=newest")).containsExactly(5L, 4L, 3L, 2L);
        assertThat(numbers(sensor, "order=newest&topic=temp&from=" + second)).containsExactly(5L, 4L);
        assertThat(numbers(sensor, "from=" + second.atOffset(ZoneOffset.ofHours(2))))
                .containsExactly(3L, 4L, 5L);
        assertThat(numbers(sensor, "from=2001-01-01&to=" + second)).containsExactly(2L);
        assertThat(numbers(sensor, "from=90m")).containsExactly(4L, 5L);
    }

    @ParameterizedTest
    @CsvSource({
        "from=2026-03-01T08:00:00, with its offset",
        "to=2026-02-30, to is a time",
        "from=03/04/2026, from is a time",
        "from=2026-03-01&to=2026-03-01, must be before",
        "order=up, oldest or newest",
        "topic=/ps/data/00000000000000000000000000000000/temp, another device"
    })
    void aBadSelectionIsAProblemThatNamesTheCause(String query, String cause) {
        TestSensor sensor = gateway.enroll();
        for (String format : List.of("", ".csv")) {
            var answer = gateway.http("GET", route(sensor) + format + "?" + query, null);
            assertThat(answer.statusCode()).isEqualTo(400);
            assertThat(TestGateway.parseJson(answer.body()).get("detail").asText())
                    .contains(cause);
        }
    }

    @Test
    void inCsvTextStaysTextAndNumbersStayNumbers() {
        TestSensor sensor = gateway.enroll();
        String pack = """
                [{"n":"a","t":1760000000.375,"v":-21.5,"u":"=1+1"},
                 {"n":"b","t":1760000001,"vs":" @SUM(A1), \\"é\\";=2\\n-3"},
                 {"n":"c","t":1760000002,"vb":false},
                 {"n":"d","t":1760000003,"vd":"-w"},
                 {"n":"e","t":1e300,"s":-1e-9}]""";
        expect(gateway.publish(sensor, "/temp", pack.getBytes(UTF_8)), "2.01");
        var answer = gateway.http("GET", route(sensor) + ".csv", null);

        assertThat(answer.headers().firstValue("Content-Type")).hasValue("text/csv; charset=utf-8");
        String arrival =
                gateway.history(sensor.identity).get(0).get("receivedAt").asText();
        assertThat(answer.body()
                        .replace(sensor.topic(), "TOPIC")
                        .replace(arrival, "ARRIVAL")
                        .replace("\r\n", "|\n"))
                .isEqualTo("""
                time,topic,name,value,unit,string_value,boolean_value,data_value,sum,sequence,received_at,protection|
                2025-10-09T08:53:20.375Z,TOPIC,"a",-21.5,"'=1+1",,,,,2,ARRIVAL,signature|
                2025-10-09T08:53:21Z,TOPIC,"b",,,"' @SUM(A1), ""é"";'=2
                '-3",,,,2,ARRIVAL,signature|
                2025-10-09T08:53:22Z,TOPIC,"c",,,,false,,,2,ARRIVAL,signature|
                2025-10-09T08:53:23Z,TOPIC,"d",,,,,"'-w",,2,ARRIVAL,signature|
                1.0e300,TOPIC,"e",,,,,,-1.0e-9,2,ARRIVAL,signature|
                """);
        assertThat(gateway.http("GET", route(new TestSensor()) + ".csv", null).statusCode())
                .isEqualTo(404);
    }

    @Test
    void theCommandPrintsLinesAndSavesCsv(@TempDir Path folder) throws IOException {
        TestSensor sensor = gateway.enroll();
        gateway.publish(
                sensor, "/temp", "[{\"n\":\"t\",\"t\":1760000000.5,\"v\":21.5,\"u\":\"Cel\\u001b\"}]".getBytes(UTF_8));
        assertThat(history(sensor, "--from", "1h").exits(0).out().lines())
                .containsExactly("2025-10-09T08:53:20Z  /temp  #2  t = 21.5 Cel\\u001b");
        assertThat(history(sensor, "--topic", "/door").exits(0).err()).contains("No stored reading");

        Path file = folder.resolve("out.csv");
        history(sensor, "--csv", file).exits(0);
        assertThat(history(sensor, "--csv", file, "--from", "soon").exits(1).err())
                .contains("from is a time");
        assertThat(Files.readString(file))
                .isEqualTo(gateway.http("GET", route(sensor) + ".csv", null).body());
        assertThat(history(sensor, "--csv", folder.resolve("no/out.csv"))
                        .exits(1)
                        .err())
                .contains("cannot write");
    }

    @Test
    void anAuditPassesEveryEnvelopeAsLinesOrAsAPage(@TempDir Path folder) throws IOException {
        TestSensor sensor = gateway.enroll(
                new TestSensor(SigningKey.generate(Curve.P256), "serial 7".getBytes(UTF_8)),
                "/rd",
                TestGateway.TEMPERATURE);
        sensor.sequence = 300;
        gateway.publish(
                sensor,
                "/temp",
                "[{\"n\":\"t\",\"t\":-0.1,\"v\":2e-7},{\"n\":\"far\",\"t\":1e300,\"vs\":\"\\u2028é\"}]"
                        .getBytes(UTF_8));
        expect(
                gateway.put(sensor.topic(), sensor.cose(sensor.topic(), TestSensor.senml(2), ++sensor.sequence, 1)),
                "2.04");
        byte[] jws = JwsEnvelope.seal(sensor.key, sensor.next(sensor.topic()), TestSensor.senml(3), false);
        expect(gateway.coap().request(Code.PUT, sensor.topic(), 0, jws), "2.04");
        byte[] jss = JssEnvelope.seal(sensor.key, sensor.next(sensor.topic()), Map.of("t", 4));
        expect(gateway.coap().request(Code.PUT, sensor.topic(), 50, jss), "2.04");

        String lines = history(sensor, "--signed").exits(0).out();
        String page = gateway.http("GET", route(sensor) + "?signed=true", null).body();
        for (String saved : List.of(
                lines, page, "\ufeff" + TestGateway.parseJson(page).get("items").toPrettyString())) {
            assertThat(audit(folder, saved, sensor.identity).exits(0).out())
                    .contains("4 valid", "rising from 301 to 304");
        }
        assertThat(Run.roost("verify", Files.writeString(folder.resolve("lines"), lines))
                        .exits(1)
                        .err())
                .contains("--history");
    }

    @Test
    void anAuditFindsWhateverWasChanged(@TempDir Path folder) throws IOException {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 20.5);
        gateway.publish(sensor, 21.5);
        String saved = history(sensor, "--signed").exits(0).out();
        List<String> lines = saved.lines().toList();
        String envelope =
                TestGateway.parseJson(lines.get(0)).at("/signed/envelope").asText();
        byte[] altered = Base64.getUrlDecoder().decode(envelope);
        altered[altered.length - 40] ^= 1;

        Map<String, String> findings = Map.of(
                saved.replace("\"v\":21.5", "\"v\":12.5"),
                "are not the signed ones",
                saved.replace("\"sequence\":3", "\"sequence\":4"),
                "not the signed one, 3",
                saved.replace("/temp", "/door"),
                "bad-signature",
                saved.replace(envelope, Base64Url.encode(altered)),
                "bad-signature",
                saved.replace(sensor.pk(), new TestSensor().pk()),
                "the key belongs to",
                lines.get(1) + lines.get(0),
                "2 follows 3",
                saved + lines.get(1),
                "3 follows 3",
                history(sensor, "--json").exits(0).out(),
                "with --signed");
        for (var finding : findings.entrySet()) {
            assertThat(audit(folder, finding.getKey(), sensor.identity).exits(1).out())
                    .contains("FAIL", finding.getValue())
                    .doesNotContain("ok  ");
        }
        assertThat(audit(folder, saved, new TestSensor().identity).exits(1).out())
                .contains("2 of 2 readings failed");
        assertThat(audit(folder, "", sensor.identity).exits(1).err()).contains("no readings");
        assertThat(audit(folder, saved.substring(0, saved.length() - 9), sensor.identity)
                        .exits(1)
                        .err())
                .contains("line 2");
        assertThat(audit(folder, saved.replace("\"v\":21.5", "\"v\":1,\"v\":21.5"), sensor.identity)
                        .exits(1)
                        .err())
                .contains("Duplicate");
    }

    @Test
    void deletingADeviceDeletesItsReadings() {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 1);
        assertThat(gateway.http("DELETE", "/api/v1/devices/" + sensor.identity, null)
                        .statusCode())
                .isIn(200, 204);
        gateway.enroll(sensor, "/rd", TestGateway.TEMPERATURE);
        expect(gateway.publish(sensor, 2), "2.01");
        assertThat(gateway.sequences(sensor.identity)).containsExactly(4L);
    }

    @Test
    void aJumpOfTheClockRemovesNothing(@TempDir Path folder) {
        try (TestGateway own = TestGateway.in(folder)) {
            TestSensor sensor = own.enroll();
            own.publish(sensor, 1);
            own.publish(sensor, 2);
            own.clock.advance(Duration.ofDays(3650));
            own.restart();
            // Rounds of retention are a second apart.
            await().during(Duration.ofMillis(1500))
                    .until(() -> own.sequences(sensor.identity).size() == 2);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--retention, 30, not a number with s",
        "--retention, 0d, 'off'",
        "--retention-size, 500, such as 500MB",
        "--mqtt-url, mqtt://me:hunter2@localhost, ROOST_MQTT_PASSWORD",
        "--mqtt-url, http://localhost, mqtts://HOST",
        "--mqtt-url, localhost:70000, mqtts://HOST",
        "--mqtt-prefix, a/#, no + or #"
    })
    void aBadFlagNamesTheCause(String flag, String value, String cause) {
        assertThat(Run.roost("serve", flag, value).exits(2).err())
                .contains(flag, cause)
                .doesNotContain("hunter2");
    }

    private static String route(TestSensor sensor) {
        return "/api/v1/devices/" + sensor.identity + "/readings";
    }

    private List<Long> numbers(TestSensor sensor, String query) {
        List<Long> numbers = new ArrayList<>();
        for (String after = ""; after != null; ) {
            JsonNode page = TestGateway.parseJson(
                    gateway.http("GET", route(sensor) + "?limit=2&after=" + after + "&" + query, null)
                            .body());
            page.get("items").forEach(item -> numbers.add(item.get("sequence").asLong()));
            after = page.get("next").textValue();
        }
        return numbers;
    }

    private Run history(TestSensor sensor, Object... flags) {
        return Run.withEnvironment(
                Map.of("ROOST_ADMIN_TOKEN", TestGateway.TOKEN),
                ObjectArrays.concat(
                        new Object[] {"history", sensor.identity, "--url", gateway.httpUri()}, flags, Object.class));
    }

    private static Run audit(Path folder, String saved, Identity identity) throws IOException {
        return Run.roost("verify", Files.writeString(folder.resolve("saved.json"), saved), "--history", identity);
    }
}
