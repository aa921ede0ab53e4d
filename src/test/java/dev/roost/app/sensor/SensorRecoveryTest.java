package dev.roost.app.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.client.CoapConnection;
import dev.roost.app.testing.TestGateway;
import dev.roost.verifier.internal.Curve;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sensor and a real gateway, with a network between them that loses answers. */
class SensorRecoveryTest {
    private final List<String> notices = new CopyOnWriteArrayList<>();

    private TestGateway gateway;
    private LossyRelay relay;
    private SensorState state;
    private CoapConnection connection;
    private Sensor sensor;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        gateway = TestGateway.in(folder, "--enrollment", "open", "--window", "4", "--challenge");
        relay = new LossyRelay(gateway.coapPort());
        state = SensorState.open(folder.resolve("sensor"), Curve.P256);
        connection = new CoapConnection(relay.address(), Duration.ofMillis(50));
        sensor = new Sensor(
                state,
                connection,
                new Sensor.Settings(
                        EnvelopeKind.COSE,
                        Optional.of(gateway.gateway().p256Identity()),
                        Optional.empty(),
                        Optional.of(Duration.ofMinutes(1)),
                        Clock.systemUTC(),
                        time -> {}),
                List.of(SensorTopic.parse("temp")),
                notices::add);
        assertThat(sensor.register()).isInstanceOf(Registration.Paired.class);
    }

    @AfterEach
    void stop() {
        connection.close();
        relay.close();
        state.close();
        gateway.close();
    }

    private Delivery publish(int value) throws InterruptedException {
        return sensor.publish("/temp", List.of(Measurement.of("temp", value, "")));
    }

    private List<Integer> history() {
        return gateway.history(sensor.identity()).stream()
                .map(item -> item.at("/records/0/v").asInt())
                .toList();
    }

    @Test
    void afterAResetItResynchronizesAndMeetsTheChallenge() throws Exception {
        publish(1);
        for (int i = 0; i < 10; i++) {
            state.nextNumber();
        }
        publish(2);

        assertThat(notices).anyMatch(notice -> notice.endsWith("registering again after a Reset"));
        assertThat(history()).containsExactly(1, 2);
    }

    @Test
    void lostAnswersNeverStoreAReadingTwiceEvenAcrossARestart() throws Exception {
        relay.lose(6, () -> {});
        assertThat(publish(1)).isInstanceOf(Delivery.Stored.class);
        relay.lose(1, gateway::restart);
        assertThat(publish(2)).isInstanceOf(Delivery.Stored.class);
        publish(3);

        assertThat(history()).containsExactly(1, 2, 3);
    }

    @Test
    void aRevocationThatHidesALostAnswerDoesNotStoreTheReadingTwice() throws Exception {
        relay.lose(4, () -> gateway.revoke(sensor.identity()));
        assertThat(publish(1)).isInstanceOf(Delivery.Dropped.class);
        gateway.authorize(sensor.identity());
        publish(2);

        assertThat(history()).containsExactly(1, 2);
    }
}
