package dev.roost.app.channels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.testing.TestSensor;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Protection;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import org.eclipse.californium.core.coap.CoAP.Code;

/** A gateway that admits anyone, takes unsigned clients, and requires signatures of all devices. */
class PolicyTest extends WithChannels {
    @Override
    protected String[] flags() {
        return new String[] {"--enrollment", "open", "--require-signatures", "--allow-unsigned"};
    }

    @OnBothChannels
    void aHandshakeEnrollsAStrangerWhichMustStillSign(Protection channel) throws Exception {
        TestSensor sensor = new TestSensor();

        Peer peer = open(Peer.over(channel, gateway, sensor));

        expect(peer.register("/rd", "</temp>"), "4.01 signature-required");
        assertThat(gateway.device(sensor.identity).get("state").asText()).isEqualTo("authorized");
        expect(peer.request(Code.POST, "/rd", 18, sensor.cose("/rd", sensor.links("</temp>"))), "2.01");
        expect(peer.publish(1), "4.01 signature-required");
        expect(peer.request(Code.PUT, sensor.topic(), 18, sensor.cose(sensor.topic(), TestSensor.senml(1))), "2.01");
    }

    @OnBothChannels
    void aRevokedKeyCannotComeBackByShakingHandsWithoutItsOtherInformation(Protection channel) {
        SigningKey key = SigningKey.generate(Curve.ED25519);
        gateway.revoke(gateway.enroll(new TestSensor(key, new byte[] {1}), "/rd", "</temp>").identity);

        assertThatThrownBy(() -> Peer.over(channel, gateway, new TestSensor(key, new byte[0])))
                .isInstanceOf(IOException.class);
    }

    @OnBothChannels
    void unsignedClientsCannotChangeWhatAnApplicationOwns(Protection channel) throws Exception {
        Peer owner = open(Peer.application(channel, gateway, "\"own\":true"));
        String registration = "/rd?ep=lamp-" + channel;
        String location = owner.register(registration, "</light>").location();

        expect(gateway.coap().request(Code.DELETE, location), "4.01 channel-required");
        expect(gateway.coap().request(Code.POST, registration, 40, "</x>".getBytes(UTF_8)), "4.01 channel-required");
        expect(owner.request(Code.DELETE, location), "2.02");
    }
}
