package dev.roost.app.sensor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.channels.Nat;
import dev.roost.app.client.ChannelEnd;
import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.GatewayAddress;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.internal.Curve;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SensorChannelTest extends WithGateway {
    private static final String NAME = "a-name-to-hide";

    @Override
    protected String[] flags() {
        return new String[] {"--challenge"};
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSensorOutlivesARestartAndARevocationAndSendsNothingInTheClear(boolean dtls, @TempDir Path folder)
            throws Exception {
        List<String> notices = new CopyOnWriteArrayList<>();
        try (SensorState state = SensorState.open(folder, Curve.P256);
                Nat nat = new Nat(dtls ? gateway.coapsPort() : gateway.coapPort());
                CoapConnection connection = new CoapConnection(
                        new GatewayAddress("127.0.0.1", nat.port(), dtls),
                        Duration.ofMillis(100),
                        Optional.of(new ChannelEnd(state.key(), Optional.empty())));
                Sensor sensor = new Sensor(
                        state,
                        connection,
                        new Sensor.Settings(
                                EnvelopeKind.COSE,
                                Optional.empty(),
                                Optional.empty(),
                                Optional.of(Duration.ofMinutes(1)),
                                Clock.systemUTC(),
                                time -> {}),
                        List.of(SensorTopic.parse(NAME)),
                        notices::add)) {
            gateway.authorize(sensor.identity());
            publish(sensor, 1);
            gateway.restart();
            publish(sensor, 2);
            assertThat(notices).as("a challenge is met in silence").noneMatch(notice -> notice.contains("4.01"));
            gateway.revoke(sensor.identity());
            gateway.authorize(sensor.identity());
            publish(sensor, 3);

            assertThat(gateway.history(sensor.identity()))
                    .extracting(item -> item.at("/records/0/v").asInt())
                    .containsExactly(1, 2, 3);
            assertThat(nat.sent).isNotEmpty().noneMatch(datagram -> new String(datagram, ISO_8859_1).contains(NAME));
        }
    }

    private static void publish(Sensor sensor, int value) throws InterruptedException {
        assertThat(sensor.publish("/" + NAME, List.of(Measurement.of(NAME, value, ""))))
                .isInstanceOf(Delivery.Stored.class);
    }
}
