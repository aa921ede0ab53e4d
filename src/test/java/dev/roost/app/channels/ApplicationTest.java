package dev.roost.app.channels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.upokecenter.cbor.CBORObject;
import dev.roost.app.testing.TestSensor;
import dev.roost.verifier.internal.Protection;
import java.io.IOException;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.Code;

class ApplicationTest extends WithChannels {
    @Override
    protected String[] flags() {
        return new String[] {"--close-reading"};
    }

    @OnBothChannels
    void closedReadingIsOnlyForApplicationsWithTheRight(Protection channel) throws Exception {
        Peer device = open(Peer.device(channel, gateway));
        Peer reader = open(Peer.application(channel, gateway, "\"read\":true"));
        Peer writer = open(Peer.application(channel, gateway, "\"read\":false,\"own\":true"));
        expect(device.publish(1), "2.01");
        String own = "?ep=" + device.identity();

        for (String target :
                List.of(device.sensor().topic(), "/rd-lookup/res" + own, "/rd-lookup/ep" + own, "/ps?count=1")) {
            expect(gateway.coap().get(target), "4.01 channel-required");
            expect(gateway.coap().observe(target), "4.01 channel-required");
            expect(device.request(Code.GET, target), "4.03 not-authorized");
            expect(writer.request(Code.GET, target), "4.03 not-authorized");
            expect(reader.request(Code.GET, target), "2.05");
        }
        expect(gateway.coap().request(Code.FETCH, "/ps", 606, new byte[] {(byte) 0xa0}), "4.01 channel-required");
        expect(gateway.coap().get("/.well-known/core"), "2.05");
        expect(gateway.publish(gateway.enroll(), 1), "2.01");
        assertThat(refusals("channel-required")).isPositive();
    }

    @OnBothChannels
    void losingTheRightToReadEndsObservationsButNotTheSession(Protection channel) throws Exception {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 1);
        Peer reader = open(Peer.application(channel, gateway, "\"name\":\"wall\""));
        expect(reader.observe(sensor.topic()), "2.05");

        assertThat(Peer.grant(gateway, reader.identity(), "\"read\":false")).isEqualTo(200);

        expect(reader.next(), "4.03 not-authorized");
        await().until(() -> gateway.gateway().observerCount() == 0);
        Peer.grant(gateway, reader.identity(), "\"read\":true");
        expect(reader.request(Code.GET, sensor.topic()), "2.05");
    }

    @OnBothChannels
    void whatAnApplicationMakesIsItsOwnUntilItIsRevoked(Protection channel) throws Exception {
        Peer owner = open(Peer.application(channel, gateway, "\"own\":true"));
        Peer rival = open(Peer.application(channel, gateway, "\"own\":true"));
        Peer reader = open(Peer.application(channel, gateway, "\"own\":false"));
        String registration = "/rd?base=coap://lamp.example&ep=lamp-" + channel;
        String data = "/ps/data/porch-" + channel;
        byte[] topic = CBORObject.NewMap()
                .Add(0, "porch-" + channel)
                .Add(1, data)
                .Add(2, "core.ps.data")
                .EncodeToBytes();
        byte[] on = "on".getBytes(UTF_8);
        expect(reader.register(registration, "</light>"), "4.03 not-authorized");
        expect(reader.request(Code.POST, "/ps", 606, topic), "4.03 not-authorized");
        String location = owner.register(registration, "</light>").location();
        String configuration = owner.request(Code.POST, "/ps", 606, topic).location();
        expect(owner.request(Code.PUT, data, 0, on), "2.01");

        expect(rival.register(registration, "</dark>"), "4.03 not-authorized");
        expect(rival.request(Code.POST, location), "4.03 not-authorized");
        expect(rival.request(Code.PUT, data, 0, on), "4.03 not-authorized");
        expect(rival.request(Code.IPATCH, configuration, 606, new byte[] {(byte) 0xa1, 6, 1}), "4.03 not-authorized");
        for (String target : List.of(location, configuration, data)) {
            expect(rival.request(Code.DELETE, target), "4.03 not-authorized");
            expect(gateway.coap().request(Code.DELETE, target), "4.01 signature-required");
        }
        expect(owner.request(Code.POST, location), "2.04");
        assertThat(reader.observe(data).text()).isEqualTo("on");

        assertThat(gateway.http("DELETE", "/api/v1/applications/" + owner.identity(), null)
                        .statusCode())
                .isEqualTo(200);

        expect(reader.next(), "4.04 unknown-topic");
        await().until(() -> rival.register(registration, "</dark>").code().equals("2.01"));
        assertThatThrownBy(() -> Peer.over(channel, gateway, owner.sensor())).isInstanceOf(IOException.class);
    }

    @OnBothChannels
    void anApplicationCannotPoseAsADevice(Protection channel) throws Exception {
        Peer application = open(Peer.application(channel, gateway, "\"own\":true"));
        TestSensor sensor = gateway.enroll();

        expect(application.request(Code.PUT, sensor.topic(), 110, TestSensor.senml(1)), "4.03 not-authorized");
        expect(application.register("/rd?ep=" + application.identity(), "</temp>"), "4.03 not-authorized");
        expect(application.request(Code.POST, "/rd?ep=x", 40, sensor.links("</temp>")), "4.03 not-authorized");
        expect(application.request(Code.DELETE, "/rd/" + sensor.handle), "4.01 signature-required");
        expect(application.publish(1), "4.04 unknown-topic");
    }
}
