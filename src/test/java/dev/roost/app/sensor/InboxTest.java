package dev.roost.app.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.MockGateway;
import dev.roost.app.command.CommandApi;
import dev.roost.app.testing.MovableClock;
import dev.roost.app.testing.TestGateway;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.Instruction;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.RegistrationAnswer;
import dev.roost.verifier.internal.SignedCommand;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongFunction;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The device's duties towards commands, with a gateway that misbehaves on cue or a link that loses answers. */
class InboxTest {
    private static final SigningKey GATEWAY = SigningKey.generate(Curve.ED25519);
    private static final Instant TIME = Instant.parse("2031-05-01T12:00:00Z");
    private static final Instruction OPEN = new Instruction.Action("open", Optional.empty());

    /** Each makes an answer's payload from the request's number. */
    private final Queue<LongFunction<byte[]>> answers = new ConcurrentLinkedQueue<>();

    private final List<Receipt> receipts = new CopyOnWriteArrayList<>();
    private final List<Long> carriedOut = new ArrayList<>();
    private final MovableClock clock = new MovableClock();
    private final Actuator actuator = command -> {
        carriedOut.add(command.number());
        return Optional.empty();
    };

    @TempDir
    Path folder;

    private Identity device;
    private MockGateway mock;

    @BeforeEach
    void start() throws IOException {
        try (SensorState state = SensorState.open(folder, Curve.ED25519)) {
            device = state.key().identity();
        }
        mock = new MockGateway(this::answer);
    }

    @AfterEach
    void stop() {
        mock.close();
    }

    private Response answer(Request request) {
        try {
            Envelope envelope = Envelope.parse(request.getPayload(), 18);
            long number = envelope.number().bits();
            if (request.getOptions().getUriPathString().equals("rd")) {
                Response response = new Response(ResponseCode.CREATED);
                response.getOptions().setLocationPath("rd/7").setMaxAge(0);
                response.setPayload(
                        RegistrationAnswer.seal(GATEWAY, false, new Binding(device, "/rd/7", number), TIME));
                return response;
            }
            receipts.add(Receipt.decode(envelope.payload()));
            Response response = new Response(ResponseCode.CHANGED);
            response.setPayload(
                    answers.isEmpty() ? new byte[0] : answers.remove().apply(number));
            return response;
        } catch (Refusal refusal) {
            throw new AssertionError(refusal);
        }
    }

    private static SignedCommand command(long number, long request, Instruction instruction) {
        return new SignedCommand(number, request, TIME, TIME.plusSeconds(60), instruction);
    }

    private void offer(long number, Instruction instruction) {
        answers.add(request -> command(number, request, instruction).seal(GATEWAY, false, device));
    }

    private Sensor sensor(SensorState state, CoapConnection connection) {
        Sensor.Settings settings = new Sensor.Settings(
                EnvelopeKind.COSE, Optional.empty(), Optional.empty(), Optional.empty(), clock, time -> {});
        return new Sensor(state, connection, settings, List.of(SensorTopic.parse("temp")), notice -> {});
    }

    /** Boots the device from its folder, and lets it take what waits. */
    private boolean wake(Actuator acting) throws InterruptedException {
        try (SensorState state = SensorState.open(folder, Curve.ED25519);
                CoapConnection connection = new CoapConnection(mock.address(), Duration.ofSeconds(20));
                Sensor sensor = sensor(state, connection)) {
            return sensor.askForCommands(acting);
        }
    }

    @Test
    void aForgedMovedOrRecordedCommandIsIgnored() throws InterruptedException {
        offer(5, OPEN);
        assertThat(wake(actuator)).isTrue();

        SigningKey stranger = SigningKey.generate(Curve.ED25519);
        answers.add(request -> command(6, request, OPEN).seal(stranger, false, device));
        answers.add(request -> command(6, request, OPEN).seal(GATEWAY, false, stranger.identity()));
        answers.add(request -> command(6, request - 1, OPEN).seal(GATEWAY, false, device));
        answers.add(request -> new byte[] {1, 2, 3});
        offer(5, OPEN);
        offer(4, OPEN);
        for (int left = answers.size(); left > 0; left--) {
            assertThat(wake(actuator)).isFalse();
        }

        assertThat(answers).isEmpty();
        assertThat(carriedOut).containsExactly(5L);
        assertThat(receipts).last().isEqualTo(new Receipt(5, Receipt.Status.DONE, ""));
    }

    @Test
    void anAnswerThatWasHeldBackPastTheExpiryIsNotCarriedOut() throws InterruptedException {
        answers.add(request -> {
            clock.advance(Duration.ofMinutes(1));
            return command(5, request, OPEN).seal(GATEWAY, false, device);
        });
        offer(6, OPEN);
        wake(actuator);

        assertThat(carriedOut).containsExactly(6L);
        assertThat(receipts)
                .containsExactly(
                        Receipt.NONE,
                        new Receipt(5, Receipt.Status.EXPIRED, ""),
                        new Receipt(6, Receipt.Status.DONE, ""));
    }

    @Test
    void aDeviceThatStopsWhileActingReportsAFailureAndDoesNotActAgain() throws InterruptedException {
        offer(5, OPEN);
        assertThatThrownBy(() -> wake(command -> {
                    assertThat(folder.resolve("sensor.json")).content().containsPattern("\"number\" *: *5");
                    throw new IllegalStateException("power cut");
                }))
                .hasMessage("power cut");
        offer(5, OPEN);
        wake(actuator);

        assertThat(carriedOut).isEmpty();
        assertThat(receipts)
                .last()
                .isEqualTo(new Receipt(5, Receipt.Status.FAILED, "the device stopped while carrying it out"));
    }

    @Test
    void whatTheDeviceCannotDoFailsAndTheNextCommandStillArrives() throws InterruptedException {
        offer(5, new Instruction.Unknown("roost-update"));
        offer(6, new Instruction.Handover(device, Optional.of("http://127.0.0.1")));
        offer(7, OPEN);
        wake(command -> Optional.of("€".repeat(50)));

        assertThat(receipts)
                .containsExactly(
                        Receipt.NONE,
                        new Receipt(5, Receipt.Status.FAILED, "the device does not know this command"),
                        new Receipt(6, Receipt.Status.FAILED, "the device cannot use this address"),
                        new Receipt(7, Receipt.Status.FAILED, "€".repeat(42)));
        assertThat(wake(actuator)).as("the gateway is still trusted").isTrue();
    }

    @Test
    void lostAnswersCarryNoCommandOutTwice(@TempDir Path data) throws IOException, InterruptedException {
        try (TestGateway gateway = TestGateway.in(data);
                LossyRelay relay = new LossyRelay(gateway.coapPort());
                SensorState state = SensorState.open(folder, Curve.ED25519);
                CoapConnection connection = new CoapConnection(relay.address(), Duration.ofMillis(100));
                Sensor sensor = sensor(state, connection)) {
            CommandApi api = new CommandApi(gateway, device);
            gateway.authorize(device);
            sensor.register();
            long first = api.send("first");
            long second = api.send("second");

            relay.lose(1, () -> {});
            sensor.askForCommands(command -> {
                relay.lose(2, () -> {});
                return actuator.carryOut(command);
            });

            assertThat(carriedOut).containsExactly(first, second);
            assertThat(api.states()).containsExactly("done", "done");
        }
    }
}
