package dev.roost.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.internal.Base64Url;
import java.time.Duration;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;

class FreshnessTest extends WithGateway {
    @Override
    protected String[] flags() {
        return new String[] {"--challenge", "--enrollment", "open", "--max-age", "5m"};
    }

    private String challengeFor(TestSensor sensor) {
        Reply reply = gateway.register(sensor);
        expect(reply, "4.01 challenge");
        return "/rd?roost-echo=" + Base64Url.encode(reply.echo());
    }

    private Reply register(TestSensor sensor, String target) {
        return gateway.register(sensor, target, TestGateway.TEMPERATURE);
    }

    private Reply publishDated(TestSensor sensor, long secondsFromNow) {
        return gateway.publish(
                sensor,
                "/temp",
                ("[{\"v\":1,\"t\":" + (gateway.clock.instant().getEpochSecond() + secondsFromNow) + "}]")
                        .getBytes(UTF_8));
    }

    @Test
    void aChallengeChangesNothingAndItsValueIsNotListed() {
        TestSensor sensor = new TestSensor();
        String target = challengeFor(sensor);
        assertThat(gateway.device(sensor.identity).get("status").asInt()).isEqualTo(404);
        expect(register(sensor, target), "2.01");
        assertThat(gateway.coap().get("/rd-lookup/ep?ep=" + sensor.identity).text())
                .isNotEmpty()
                .doesNotContain("roost-echo");
    }

    @Test
    void anEchoHoldsForOneDeviceTwoMinutesAndOneRunOfTheGateway() {
        TestSensor sensor = new TestSensor();
        expect(register(sensor, challengeFor(new TestSensor())), "4.01 challenge");

        String late = challengeFor(sensor);
        gateway.clock.advance(Duration.ofSeconds(122));
        expect(register(sensor, late), "4.01 challenge");

        String recorded = challengeFor(sensor);
        gateway.restart();
        expect(register(sensor, recorded), "4.01 challenge");

        String inTime = challengeFor(sensor);
        gateway.clock.advance(Duration.ofSeconds(100));
        expect(register(sensor, inTime), "2.01");
    }

    @Test
    void aRepeatedRegistrationNeedsNoNewChallenge() {
        TestSensor sensor = new TestSensor();
        String target = challengeFor(sensor);
        byte[] registration = sensor.cose(target, sensor.links("</a>"));
        expect(gateway.coap().request(Code.POST, target, 18, registration), "2.01");
        gateway.clock.advance(Duration.ofHours(1));
        expect(gateway.coap().request(Code.POST, target, 18, registration), "2.01");
    }

    @Test
    void oldFutureAndUndatedReadingsAreStaleButARepeatNeverIs() {
        TestSensor sensor = new TestSensor();
        register(sensor, challengeFor(sensor));
        expect(gateway.publish(sensor, 1), "4.01 stale");
        expect(publishDated(sensor, -310), "4.01 stale");
        expect(publishDated(sensor, 120), "4.01 stale");

        byte[] fresh = sensor.cose(
                sensor.topic(), ("[{\"v\":1,\"t\":" + gateway.clock.instant().getEpochSecond() + "}]").getBytes(UTF_8));
        expect(gateway.put(sensor.topic(), fresh), "2.01");
        gateway.clock.advance(Duration.ofDays(1));
        expect(gateway.put(sensor.topic(), fresh), "2.04");
        assertThat(gateway.history(sensor.identity)).hasSize(1);
    }
}
