package dev.roost.app.command;

import static dev.roost.app.command.RawDevice.announces;
import static dev.roost.app.command.RawDevice.done;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.upokecenter.cbor.CBORObject;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Instruction;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.SignedCommand;
import dev.roost.verifier.internal.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandWireTest extends WithGateway {
    @Test
    void answersAreUnchangedWhileNothingWaits() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        new RawDevice(gateway).api.send("for-another");

        assertThat(announces(gateway.register(device.sensor))).isFalse();
        Reply reply = gateway.publish(device.sensor, 1);
        assertThat(reply.options().asSortedList()).isEmpty();
        assertThat(reply.payload()).isEmpty();
        assertThat(device.next(Receipt.NONE)).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"ED25519", "P256", "P384"})
    void commandsAreAnnouncedAndArriveInOrderSignedByTheKeyForTheCurve(Curve curve) throws Refusal {
        RawDevice device = new RawDevice(gateway, curve);
        TestSensor sensor = device.sensor;
        long first = device.api.post("/commands", "{'name':'valve','value':21.5}");
        long second = device.api.send("reboot");

        assertThat(announces(gateway.register(sensor))).isTrue();
        assertThat(announces(gateway.publish(sensor, 1))).isTrue();
        assertThat(announces(
                        gateway.put("/s/" + sensor.handle + "/0", sensor.cose(sensor.topic(), TestSensor.senml(2)))))
                .isTrue();
        assertThat(device.api.states()).containsExactly("queued", "queued");

        SignedCommand command = device.open(device.ask(Receipt.NONE));
        assertThat(device.gatewayKey.curve()).isEqualTo(curve == Curve.ED25519 ? curve : Curve.P256);
        assertThat(command.number()).isEqualTo(first);
        assertThat(command.instruction())
                .isEqualTo(new Instruction.Action("valve", Optional.of(new Instruction.Numeric(21.5))));
        assertThat(command.expiry())
                .isEqualTo(Instant.parse(device.api.show(first).get("expiresAt").asText())
                        .truncatedTo(ChronoUnit.SECONDS));
        assertThat(device.api.states()).containsExactly("delivered", "queued");

        assertThat(device.next(done(first))).isEqualTo(second);
        assertThat(device.next(new Receipt(second, Receipt.Status.FAILED, "jammed")))
                .isZero();
        assertThat(device.next(done(second))).isZero();
        assertThat(device.api.states()).containsExactly("done", "failed");
        assertThat(device.api.show(second).get("result").asText()).isEqualTo("jammed");
        assertThat(announces(gateway.publish(sensor, 3))).isFalse();
    }

    @Test
    void aRepeatLearnsNothingThatItsOriginalDidNot() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        byte[] reading = device.sensor.cose(device.sensor.topic(), TestSensor.senml(1));
        gateway.put(device.sensor.topic(), reading);
        long first = device.api.send("first");
        assertThat(announces(gateway.put(device.sensor.topic(), reading))).isFalse();

        assertThat(device.next(Receipt.NONE)).isEqualTo(first);
        JsonNode before = device.api.show(first);
        assertThat(device.numberIn(device.post(device.request))).isEqualTo(first);
        assertThat(device.api.show(first)).isEqualTo(before);

        assertThat(device.next(done(first))).isZero();
        device.api.send("second");
        assertThat(device.numberIn(device.post(device.request))).isZero();
        assertThat(device.api.states()).containsExactly("done", "queued");
    }

    @Test
    void aReplayedForgedOrMovedRequestGetsNothingAndChangesNothing() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        RawDevice other = new RawDevice(gateway);
        TestSensor sensor = device.sensor;
        byte[] old = sensor.cose(device.target(), Receipt.NONE.encode());
        expect(device.post(old), "2.04");
        gateway.publish(sensor, 1);
        byte[] receipt = done(device.api.send("open")).encode();
        long next = sensor.sequence + 1;

        expect(device.post(old), "4.01 replay");
        expect(device.post(sensor.cose(device.target(), receipt, sensor.sequence, 8)), "4.01 replay");
        expect(device.post(other.sensor.cose(other.target(), receipt, next, 8)), "4.01 bad-signature");
        expect(device.post(other.sensor.cose(device.target(), receipt, next, 8)), "4.01 bad-signature");
        expect(device.post(sensor.cose(sensor.topic(), receipt, next, 8)), "4.01 bad-signature");
        expect(device.post(sensor.cose(device.target(), receipt, next + 5000, 8)), "RST");
        expect(device.post(new byte[0]), "4.00 malformed");
        expect(device.post(receipt), "4.15 unsupported-format");
        expect(gateway.coap().get(device.target()), "4.05 method-not-allowed");
        expect(gateway.coap().get(SignedCommand.target(sensor.identity)), "4.04 unknown-topic");
        byte[] sound = sensor.cose(device.target(), receipt, next, 8);
        expect(gateway.coap().request(Code.POST, device.target() + "?a=1", 18, sound), "4.00 malformed");
        expect(gateway.coap().request(Code.POST, "/s/zzzz/c", 18, sound), "4.04 unknown-topic");
        gateway.revoke(sensor.identity);
        expect(device.post(sound), "4.03 revoked");

        assertThat(device.api.states()).containsExactly("queued");
        assertThat(gateway.device(sensor.identity).get("sequence").asLong()).isEqualTo(sensor.sequence);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "80", "a000", "a10101", "a201200200", "a2011b00200000000000000200", "a3010102000301"})
    void aSignedReceiptOfTheWrongFormIsRefused(String hex) throws Refusal {
        RawDevice device = new RawDevice(gateway);
        expect(device.post(device.sensor.cose(device.target(), HexFormat.of().parseHex(hex))), "4.00 bad-payload");
    }

    @Test
    void theLongPathTakesJwsAndTheAlgorithmFollowsTheRequest() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        TestSensor sensor = device.sensor;
        long id = device.api.send("open");
        byte[] empty = Receipt.NONE.encode();

        Reply reply = gateway.coap()
                .request(
                        Code.POST,
                        device.target(),
                        0,
                        JwsEnvelope.seal(sensor.key, sensor.next(device.target()), empty, false));
        assertThat(device.numberIn(reply)).isEqualTo(id);
        assertThat(Sign1.decode(reply.payload()).hasAlgorithm(-8)).isTrue();

        Binding binding = sensor.next(device.target());
        CBORObject number = CBORObject.NewMap().Add(6, new byte[] {(byte) binding.sequence()});
        reply = device.post(Sign1.sign(sensor.key, -19, number, binding.externalData(), empty)
                .encode(false));
        assertThat(device.numberIn(reply)).isEqualTo(id);
        assertThat(Sign1.decode(reply.payload()).hasAlgorithm(-19)).isTrue();

        expect(
                device.post(JssEnvelope.seal(sensor.key, sensor.next(device.target()), Map.of("a", 1))),
                "4.15 unsupported-format");
    }

    @Test
    void anExpiredOrCancelledCommandIsNeitherAnnouncedNorSent() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        device.api.post("/commands", "{'name':'soon','expiresIn':'1m'}");
        device.api.http("DELETE", "/commands/" + device.api.send("withdrawn"), null);
        gateway.clock.advance(Duration.ofMinutes(1));

        assertThat(device.api.states()).containsExactly("expired", "cancelled");
        assertThat(announces(gateway.publish(device.sensor, 1))).isFalse();
        long later = device.api.send("later");
        assertThat(device.next(Receipt.NONE)).isEqualTo(later);
    }

    @Test
    void onlyTheDeviceCanSayWhetherADeliveredCommandExpired() throws Refusal {
        RawDevice lostAnswer = new RawDevice(gateway);
        RawDevice lostReceipt = new RawDevice(gateway);
        lostAnswer.api.post("/commands", "{'name':'soon','expiresIn':'1m'}");
        long id = lostReceipt.api.post("/commands", "{'name':'soon','expiresIn':'1m'}");
        lostAnswer.ask(Receipt.NONE);
        lostReceipt.ask(Receipt.NONE);
        gateway.clock.advance(Duration.ofHours(1));

        assertThat(lostAnswer.numberIn(lostAnswer.post(lostAnswer.request))).isZero();
        assertThat(lostAnswer.api.states()).containsExactly("delivered");
        assertThat(lostAnswer.next(Receipt.NONE)).isZero();
        assertThat(lostAnswer.api.states()).containsExactly("expired");

        assertThat(announces(gateway.publish(lostReceipt.sensor, 1))).isTrue();
        assertThat(lostReceipt.next(done(id))).isZero();
        assertThat(lostReceipt.api.states()).containsExactly("done");
    }

    @Test
    void askingKeepsADeviceInTheDirectory() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        String lookup = "/rd-lookup/ep?ep=" + device.sensor.identity;
        gateway.clock.advance(Duration.ofDays(2));
        assertThat(gateway.coap().get(lookup).links()).isEmpty();

        device.ask(Receipt.NONE);
        assertThat(gateway.coap().get(lookup).links()).hasSize(1);
    }

    @Test
    void numbersRiseAboveOneFromAGatewayWhoseClockWasAhead() throws Refusal {
        RawDevice device = new RawDevice(gateway);
        long ahead = device.api.send("too-low") + Duration.ofDays(1000).toMillis();

        assertThat(device.next(done(ahead))).isZero();
        assertThat(device.api.states()).containsExactly("failed");
        assertThat(device.api.send("again")).isEqualTo(ahead + 1);

        assertThat(device.next(done(Window.MAX_SEQUENCE))).isZero();
        assertThat(device.api.http("POST", "/commands", "{'name':'x'}").body()).contains("used up");
    }
}
