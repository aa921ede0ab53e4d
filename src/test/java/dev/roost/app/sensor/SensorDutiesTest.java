package dev.roost.app.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.MockGateway;
import dev.roost.app.client.Run;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CarriedNumber;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.RegistrationAnswer;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The duties that need a gateway to misbehave on cue. */
class SensorDutiesTest {
    private static final Instant GATEWAY_TIME = Instant.parse("2031-05-01T12:00:00Z");
    private static final Instant SENSOR_TIME = Instant.parse("2001-01-01T00:00:00Z");

    private final Queue<Message> toReadings = new ConcurrentLinkedQueue<>();
    private final Queue<Message> toRegistrations = new ConcurrentLinkedQueue<>();
    private final List<Duration> pauses = new ArrayList<>();
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private volatile SigningKey gatewayKey = SigningKey.generate(Curve.ED25519);

    @TempDir
    Path folder;

    private SensorState state;
    private MockGateway gateway;
    private CoapConnection connection;
    private Sensor sensor;

    @BeforeEach
    void start() throws IOException {
        state = SensorState.open(folder, Curve.ED25519);
        gateway = new MockGateway(this::answer);
        connection = new CoapConnection(gateway.address(), Duration.ofSeconds(20));
        sensor = new Sensor(
                state,
                connection,
                new Sensor.Settings(
                        EnvelopeKind.COSE,
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        Clock.fixed(SENSOR_TIME, ZoneOffset.UTC),
                        pauses::add),
                List.of(SensorTopic.parse("door"), SensorTopic.parse("temp")),
                notices::add);
    }

    @AfterEach
    void stop() {
        connection.close();
        gateway.close();
        state.close();
    }

    private Message answer(Request request) {
        boolean reading = request.getCode() == Code.PUT;
        Message scripted = (reading ? toReadings : toRegistrations).poll();
        if (scripted != null) {
            return scripted;
        }
        Response response = new Response(reading ? ResponseCode.CHANGED : ResponseCode.CREATED);
        if (!reading) {
            response.getOptions().setLocationPath("rd/7");
            response.setPayload(RegistrationAnswer.seal(
                    gatewayKey,
                    false,
                    new Binding(state.key().identity(), "/rd/7", number(request).bits()),
                    GATEWAY_TIME));
        }
        return response;
    }

    private static Envelope envelope(Request request) {
        try {
            return Envelope.parse(request.getPayload(), request.getOptions().getContentFormat());
        } catch (Refusal refusal) {
            throw new AssertionError(refusal);
        }
    }

    private static CarriedNumber number(Request request) {
        return envelope(request).number();
    }

    private Delivery publish() throws InterruptedException {
        return sensor.publish("/temp", List.of(Measurement.of("temp", 21.5, "Cel")));
    }

    private static Instant signedTime(Request reading) throws Refusal {
        return Instant.ofEpochSecond(
                (long) envelope(reading).records("/temp", Instant.EPOCH).get(0).time());
    }

    @Test
    void aPairedSensorUsesTheShortPathAndTheGatewaysTime() throws Exception {
        assertThat(publish()).isEqualTo(new Delivery.Stored(2));

        Request reading = gateway.requests("s/7/1").get(0);
        assertThat(number(reading)).isEqualTo(new CarriedNumber(2, 1));
        assertThat(signedTime(reading)).isEqualTo(GATEWAY_TIME);
    }

    @Test
    void anAnswerFromAnotherKeyThanThePinnedOneGivesNeitherPathNorTime() throws Exception {
        Identity first = gatewayKey.identity();
        sensor.register();
        gatewayKey = SigningKey.generate(Curve.ED25519);
        toReadings.add(new EmptyMessage(CoAP.Type.RST));

        assertThat(publish()).isInstanceOf(Delivery.Stored.class);
        assertThat(signedTime(gateway.requests("ps/data/").get(0))).isEqualTo(SENSOR_TIME);
        assertThat(state.gateway()).contains(first);
        assertThat(notices).anyMatch(notice -> notice.contains("but this sensor trusts " + first));
    }

    @Test
    void afterOverloadItWaitsForMaxAgeAndSendsTheSameBytes() throws Exception {
        Response overloaded = MockGateway.response(ResponseCode.SERVICE_UNAVAILABLE, "overloaded: busy");
        overloaded.getOptions().setMaxAge(17);
        toReadings.add(overloaded);

        assertThat(publish()).isEqualTo(new Delivery.Stored(2));
        assertThat(pauses).containsExactly(Duration.ofSeconds(17));
        assertThat(gateway.requests("s/").get(1).getPayload())
                .isEqualTo(gateway.requests("s/").get(0).getPayload());
    }

    @ParameterizedTest
    @EnumSource(names = {"UNAUTHORIZED", "FORBIDDEN", "NOT_FOUND"})
    void afterThisRefusalItRegistersAgainAndSignsTheReadingAnew(ResponseCode code) throws Exception {
        toReadings.add(MockGateway.response(code, "some-new-reason: no"));

        assertThat(publish()).isEqualTo(new Delivery.Stored(4));
        assertThat(gateway.requests(""))
                .extracting(Request::getCode)
                .containsExactly(Code.POST, Code.PUT, Code.POST, Code.PUT);
    }

    @Test
    void eachAttemptToRegisterTakesANewNumberAndWaitsLonger() throws Exception {
        for (int i = 0; i < 5; i++) {
            toRegistrations.add(MockGateway.response(ResponseCode.FORBIDDEN, "not-authorized: pending"));
        }
        sensor.register();

        assertThat(gateway.requests("rd"))
                .extracting(request -> number(request).bits())
                .containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        assertThat(pauses).hasSize(5).isSorted().doesNotHaveDuplicates();
        assertThat(notices).singleElement().asString().contains("roost device add " + sensor.identity());
    }

    @Test
    void aGatewayThatResetsEveryReadingIsNotFlooded() throws Exception {
        for (int i = 0; i < 4; i++) {
            toReadings.add(new EmptyMessage(CoAP.Type.RST));
        }
        publish();

        assertThat(pauses).hasSize(4).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aMalformedOrStaleReadingIsDropped() throws Exception {
        toReadings.add(MockGateway.response(ResponseCode.BAD_REQUEST, "bad-payload: no"));
        toReadings.add(MockGateway.response(ResponseCode.UNAUTHORIZED, "stale: old"));

        assertThat(publish()).isEqualTo(new Delivery.Dropped("4.00 bad-payload: no"));
        assertThat(publish()).isEqualTo(new Delivery.Dropped("4.01 stale: old"));
        assertThat(gateway.requests("s/")).hasSize(2);
    }

    @Test
    void thePartialIvGrowsOnlyBeyond255NumbersWithoutAnAcknowledgement() throws Exception {
        for (int i = 0; i < 255; i++) {
            toReadings.add(MockGateway.response(ResponseCode.BAD_REQUEST, "bad-payload: no"));
        }
        for (int i = 0; i < 257; i++) {
            publish();
        }

        assertThat(gateway.requests("s/").subList(254, 257))
                .extracting(SensorDutiesTest::number)
                .containsExactly(new CarriedNumber(0, 1), new CarriedNumber(257, 2), new CarriedNumber(2, 1));
    }

    @Test
    void aSilentGatewayIsGivenUpOnAfterTheTimeout() throws IOException {
        try (MockGateway silent = new MockGateway(request -> null)) {
            Run run = Run.roost(
                    "sensor",
                    "publish",
                    "t=1",
                    "--state",
                    folder.resolve("other"),
                    "--gateway",
                    silent.address(),
                    "--timeout",
                    "0.2s");

            assertThat(run.exits(1).err()).contains("gave up: no answer from " + silent.address());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"temp=21,5", "temp=21.5C", "temp=NaN", "temp", "a b=1"})
    void aMistypedValueIsNotSent(String value) {
        Run run = Run.roost(
                "sensor", "publish", "ok=1", value, "--state", folder.resolve("other"), "--gateway", gateway.address());

        assertThat(run.exits(1).err()).hasLineCount(1);
        assertThat(gateway.requests("")).isEmpty();
    }
}
