package dev.roost.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Bytes;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Disks that fill, clocks that jump, and files that rot. */
class FaultTest {
    @TempDir
    Path folder;

    private static int health(TestGateway gateway) {
        return gateway.http("GET", "/health", null).statusCode();
    }

    /** The kernel then fails each write past the limit, as it does on a full disk. */
    private static void limitFileSize(TestGateway gateway, String bytes) throws IOException {
        Process prlimit = new ProcessBuilder(
                        "prlimit", "--pid", Long.toString(gateway.process().pid()), "--fsize=" + bytes + ":")
                .inheritIO()
                .start();
        assertThat(prlimit.onExit().join().exitValue()).isZero();
    }

    @Test
    @Tag("peers")
    void aDiskThatTakesNoMoreAcknowledgesNothingAndServiceResumesByItself() throws IOException {
        try (TestGateway gateway = TestGateway.asProcess(folder)) {
            TestSensor sensor = gateway.enroll();
            TestSensor newcomer = new TestSensor();
            gateway.authorize(newcomer.identity);
            gateway.publish(sensor, 1);
            limitFileSize(gateway, "4096");

            byte[] reading = sensor.cose(sensor.topic(), TestSensor.senml(2));
            for (int i = 0; i < 50; i++) {
                Reply refused = gateway.put(sensor.topic(), reading);
                assertThat(refused.outcome()).isEqualTo("5.03 overloaded");
                assertThat(refused.options().hasMaxAge()).isTrue();
            }
            assertThat(gateway.register(newcomer).outcome()).isEqualTo("5.03 overloaded");
            assertThat(health(gateway)).isEqualTo(503);
            assertThat(gateway.coap().get(sensor.topic()).value()).isEqualTo(1);

            limitFileSize(gateway, "unlimited");
            await().until(() -> health(gateway) == 200);
            assertThat(gateway.put(sensor.topic(), reading).code()).isEqualTo("2.04");
            assertThat(gateway.register(newcomer).code()).isEqualTo("2.01");
            assertThat(gateway.process().output())
                    .containsOnlyOnce("Cannot store")
                    .contains("Storing again")
                    .doesNotContain("\tat ");
            gateway.kill();
            gateway.start();
            assertThat(gateway.sequences(sensor.identity)).containsExactly(2L, 3L);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void aClockThatJumpsADayAndBackLosesNothing(int days) {
        try (TestGateway gateway = TestGateway.in(folder, "--retention", "1h", "--allow-unsigned")) {
            TestSensor sensor = gateway.enroll(new TestSensor(), "/rd?lt=600", TestGateway.TEMPERATURE);
            gateway.coap().request(Code.POST, "/rd?ep=plain&lt=600", 40, "</a>".getBytes(UTF_8));
            gateway.publish(sensor, 1);
            byte[] recorded = sensor.cose(sensor.topic(), TestSensor.senml(2));
            gateway.put(sensor.topic(), recorded);
            RawClient observer = gateway.newClient();
            int number = observer.observe(sensor.topic()).options().getObserve();

            gateway.clock.advance(Duration.ofDays(days));
            assertThat(gateway.publish(sensor, 3).code()).isEqualTo("2.04");
            assertThat(gateway.put(sensor.topic(), recorded).outcome()).isEqualTo("4.01 replay");
            assertThat((observer.next().options().getObserve() - number) & 0xff_ffff)
                    .as("RFC 7641's order")
                    .isBetween(1, 1 << 23);
            // Longer than the pause of every chore that removes something.
            await().during(Duration.ofMillis(1500))
                    .until(() -> gateway.sequences(sensor.identity).size() == 3);
            gateway.restart();
            gateway.clock.advance(Duration.ofDays(-days));
            gateway.publish(sensor, 4);

            assertThat(gateway.sequences(sensor.identity)).containsExactly(2L, 3L, 4L, 5L);
            assertThat(gateway.coap().get(sensor.topic()).value()).isEqualTo(4);
            assertThat(gateway.coap().get("/rd-lookup/ep").links()).hasSize(2);
        }
    }

    @Test
    void aDatabaseWhoseTablesAreDamagedStopsTheStartAndIsLeftAsItIs() throws IOException {
        try (TestGateway gateway = TestGateway.in(folder)) {
            gateway.publish(gateway.enroll(), 1);
            gateway.stop();
            Path file = gateway.data().resolve("roost.db");
            byte[] damaged = overwritePagesThatHold(file, "temperature");

            assertThatThrownBy(gateway::start)
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("malformed")
                    .hasMessageNotContaining("\n");
            assertThat(file).hasBinaryContent(damaged);
        }
    }

    @Test
    void damageThatAQueryMeetsMakesTheGatewayUnhealthy() throws IOException {
        try (TestGateway gateway = TestGateway.in(folder)) {
            TestSensor sensor = gateway.enroll();
            // It overflows its page, so that the start's own reading of the log does not meet the damage.
            gateway.publish(
                    sensor,
                    "/temp",
                    ("[{\"vs\":\"" + "x".repeat(5000) + "rots".repeat(100) + "x".repeat(9000) + "\"}]")
                            .getBytes(UTF_8));
            gateway.stop();
            overwritePagesThatHold(gateway.data().resolve("roost.db"), "rotsrots");
            gateway.start();

            assertThat(gateway.coap().get(sensor.topic()).code()).isEqualTo("5.03");
            assertThat(health(gateway)).isEqualTo(503);
        }
    }

    private static byte[] overwritePagesThatHold(Path file, String text) throws IOException {
        int pageBytes = 4096;
        byte[] bytes = Files.readAllBytes(file);
        for (int at = Bytes.indexOf(bytes, text.getBytes(UTF_8));
                at >= 0;
                at = Bytes.indexOf(bytes, text.getBytes(UTF_8))) {
            Arrays.fill(bytes, at - at % pageBytes, at - at % pageBytes + pageBytes, (byte) 0x5a);
        }
        Files.write(file, bytes);
        return bytes;
    }
}
