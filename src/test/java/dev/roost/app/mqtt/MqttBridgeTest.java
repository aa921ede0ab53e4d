package dev.roost.app.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.history.Backlog;
import dev.roost.app.testing.RoostProcess;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class MqttBridgeTest {
    private static final ConditionFactory SOON = await().atMost(Duration.ofSeconds(60));

    @TempDir
    Path folder;

    private Mosquitto mosquitto;
    private TestGateway gateway;

    @BeforeEach
    void startServer() throws IOException {
        mosquitto = new Mosquitto(folder);
    }

    @AfterEach
    void stopAll() {
        mosquitto.close();
        if (gateway != null) {
            gateway.close();
        }
    }

    @Test
    void nothingIsLostWhileTheServerIsDownTheGatewayCrashesAndRetentionIsDue() throws IOException {
        gateway = TestGateway.in(folder);
        assertThat(status().get("state").asText()).isEqualTo("off");
        TestSensor sensor = gateway.enroll();
        gateway.stop();
        String url = "mqtt://127.0.0.1:" + mosquitto.port;
        try (RoostProcess first = serve(Mosquitto.PASSWORD, "--mqtt-url", url, "--retention", "1s")) {
            expectStored(sensor, 5);
            awaitNumbers(2, 6);
            assertThat(mosquitto.received().get(0))
                    .startsWith("roost/" + sensor.identity + "/temp {\"identity\":\"" + sensor.identity)
                    .contains("\"v\":0,");

            mosquitto.stop();
            expectStored(sensor, 5);
            first.awaitMatch("(cannot deliver)");
            mosquitto.start();
            awaitNumbers(2, 11);
            SOON.until(() -> status().get("waiting").asInt() == 0);

            mosquitto.stop();
            expectStored(sensor, 20);
            SOON.until(() -> gateway.sequences(sensor.identity).get(0) == 12);
            SOON.during(Duration.ofSeconds(3))
                    .until(() -> gateway.sequences(sensor.identity).size() == 20);
            assertThat(status().get("state").asText()).isEqualTo("retrying");
            assertThat(status().get("waiting").asInt()).isEqualTo(20);
            assertThat(first.output()).doesNotContain("horse");
        }
        mosquitto.start();
        try (RoostProcess second = serve(
                Mosquitto.PASSWORD,
                "--mqtt-url",
                "mqtts://127.0.0.1:" + mosquitto.tlsPort,
                "--mqtt-ca",
                mosquitto.certificate().toString())) {
            awaitNumbers(2, 31);
            assertThat(status().get("dropped").asInt()).isZero();
            second.terminate();
            assertThat(second.output()).contains("Stopped.");
        }
    }

    @Test
    void aRefusedReadingWaitsAndWhatTheSizeLimitTakesIsReported() throws IOException {
        gateway = TestGateway.in(folder);
        TestSensor sensor = gateway.enroll();
        gateway.stop();
        String url = "127.0.0.1:" + mosquitto.port;
        try (RoostProcess forbidden = serve(Mosquitto.PASSWORD, "--mqtt-url", url, "--mqtt-prefix", "elsewhere")) {
            expectStored(sensor, 1);
            forbidden.awaitMatch("(refused a reading: NOT_AUTHORIZED)");
            assertThat(status().get("waiting").asInt()).isEqualTo(1);
        }
        Backlog.add(gateway, sensor, 3000, 500);
        try (RoostProcess full = serve("wrong horse", "--mqtt-url", url, "--retention-size", "1MB")) {
            full.awaitMatch("(refused the connection: NOT_AUTHORIZED)");
            full.awaitMatch("(had not delivered)");
            SOON.until(() -> status().get("dropped").asInt()
                            + gateway.sequences(sensor.identity).size()
                    == 3001);
            full.terminate();
            assertThat(full.output()).doesNotContain("horse");
        }
        try (RoostProcess mended = serve(Mosquitto.PASSWORD, "--mqtt-url", url)) {
            mended.awaitMatch("(bridge delivers)");
            long dropped = status().get("dropped").asLong();
            assertThat(dropped).isBetween(1000L, 2900L);
            awaitNumbers(2 + dropped, 3002);
        }
    }

    @Test
    void aServerThatNoTrustedAuthorityVouchesForIsRefused() {
        gateway = TestGateway.in(folder, "--mqtt-url", "mqtts://127.0.0.1:" + mosquitto.tlsPort);
        SOON.untilAsserted(() -> assertThat(status().get("problem").asText()).contains("certification path"));
        gateway.restartWith(
                "--mqtt-url",
                "mqtts://localhost:" + mosquitto.tlsPort,
                "--mqtt-ca",
                mosquitto.certificate().toString());
        SOON.untilAsserted(() -> assertThat(status().get("problem").asText()).contains("matching localhost"));
    }

    /** Takes the stopped gateway's place, as a process, since the password comes only from the environment. */
    private RoostProcess serve(String password, String... flags) {
        List<String> arguments = new ArrayList<>(List.of(
                "serve",
                "--data",
                gateway.data().toString(),
                "--bind",
                "127.0.0.1",
                "--coap-port",
                "" + gateway.coapPort(),
                "--http-port",
                "" + URI.create(gateway.httpUri()).getPort(),
                "--mqtt-user",
                Mosquitto.USER));
        arguments.addAll(List.of(flags));
        RoostProcess process = new RoostProcess(
                folder, Map.of("ROOST_ADMIN_TOKEN", TestGateway.TOKEN, "ROOST_MQTT_PASSWORD", password), arguments);
        process.awaitMatch("(Roost is serving)");
        return process;
    }

    private void expectStored(TestSensor sensor, int count) {
        for (int i = 0; i < count; i++) {
            assertThat(gateway.publish(sensor, i).outcome()).isIn("2.01", "2.04");
        }
    }

    private JsonNode status() {
        return TestGateway.parseJson(gateway.http("GET", "/api/v1/mqtt", null).body());
    }

    private void awaitNumbers(long first, long last) {
        SOON.untilAsserted(() -> assertThat(mosquitto.received().stream()
                        .map(line -> TestGateway.parseJson(line.substring(line.indexOf(' ')))
                                .get("sequence")
                                .asLong())
                        .distinct()
                        .toList())
                .isEqualTo(LongStream.rangeClosed(first, last).boxed().toList()));
    }
}
