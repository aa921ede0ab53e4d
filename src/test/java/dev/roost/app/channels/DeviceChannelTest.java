package dev.roost.app.channels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.command.CommandApi;
import dev.roost.app.history.EventStream;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestSensor;
import dev.roost.verifier.internal.Protection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.HexFormat;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;

/** What a device may do inside either channel. */
class DeviceChannelTest extends WithChannels {
    @OnBothChannels
    void aDeviceRegistersUpdatesPublishesAndLeavesWithNoSignature(Protection channel) throws Exception {
        Peer peer = open(Peer.device(channel, gateway));
        TestSensor sensor = peer.sensor();
        String location = "/rd/" + sensor.handle;
        String lookup = "/rd-lookup/res?ep=" + sensor.identity;
        assertThat(gateway.coap().get(lookup).links().get(0).attribute("pk")).contains(sensor.pk());

        expect(peer.request(Code.POST, location + "?lt=600&et=probe"), "2.04");
        assertThat(gateway.device(sensor.identity).get("lifetime").asInt()).isEqualTo(600);
        assertThat(gateway.coap().get(lookup + "&et=probe").links()).hasSize(1);
        expect(peer.publish(1), "2.01");
        expect(
                peer.request(
                        Code.PUT,
                        "/s/" + sensor.handle + "/0",
                        112,
                        HexFormat.of().parseHex("81a10202")),
                "2.04");
        expect(peer.request(Code.PUT, sensor.topic(), 110, "[{".getBytes(UTF_8)), "4.00 bad-payload");
        expect(peer.request(Code.DELETE, location), "2.02");

        assertThat(gateway.coap().get(lookup).links()).isEmpty();
        expect(peer.publish(3), "4.04 unknown-topic");
        expect(peer.request(Code.POST, location), "4.04 unknown-topic");
        assertThat(values(sensor.identity)).containsExactly(1.0, 2.0);
        assertThat(peer.register("/rd", "</temp>").location()).isEqualTo(location);
    }

    @OnBothChannels
    void aChannelVouchesOnlyForItsOwnIdentity(Protection channel) throws Exception {
        Peer peer = open(Peer.device(channel, gateway));
        TestSensor other = gateway.enroll();

        expect(peer.request(Code.PUT, other.topic(), 110, TestSensor.senml(1)), "4.03 not-authorized");
        expect(peer.request(Code.PUT, "/s/" + other.handle + "/0", 110, TestSensor.senml(1)), "4.03 not-authorized");
        expect(peer.register("/rd?ep=" + other.identity, "</x>"), "4.03 not-authorized");
        expect(peer.register("/rd?ep=lamp", "</x>"), "4.03 not-authorized");
        expect(peer.request(Code.POST, "/rd", 40, other.links("</x>")), "4.00 malformed");
        expect(peer.request(Code.POST, "/rd/" + other.handle + "?lt=1"), "4.01 signature-required");
        expect(peer.request(Code.DELETE, "/rd/" + other.handle), "4.01 signature-required");
        expect(gateway.coap().request(peer.reading(1)), "4.01 signature-required");

        expect(gateway.publish(other, 1), "2.01");
        assertThat(gateway.history(peer.identity())).isEmpty();
    }

    @OnBothChannels
    void signedMessagesPassThroughUnchangedEvenAnotherDevices(Protection channel) throws Exception {
        Peer peer = open(Peer.device(channel, gateway));
        TestSensor other = new TestSensor();
        gateway.authorize(other.identity);

        expect(peer.request(Code.POST, "/rd", 18, other.cose("/rd", other.links("</temp>"))), "2.01");
        byte[] first = other.cose(other.topic(), TestSensor.senml(1));
        expect(peer.request(Code.PUT, other.topic(), 18, first), "2.01");
        expect(gateway.publish(other, 2), "2.04");
        expect(peer.request(Code.PUT, other.topic(), 18, first), "4.01 replay");
        expect(
                peer.request(
                        Code.PUT,
                        peer.sensor().topic(),
                        18,
                        other.cose(peer.sensor().topic(), TestSensor.senml(1))),
                "4.01 bad-signature");

        assertThat(gateway.history(other.identity))
                .extracting(item -> item.get("protection").asText())
                .containsExactly("signature", "signature");
    }

    @OnBothChannels
    void aBareReadingIsShownAsSuchAndLeavesTheCounterAlone(Protection channel) throws Exception {
        TestSensor sensor = gateway.enroll();
        Peer peer = open(Peer.over(channel, gateway, sensor));
        byte[] signed = sensor.cose(sensor.topic(), TestSensor.senml(1));
        gateway.put(sensor.topic(), signed);
        try (EventStream feed = new EventStream(gateway, "?identity=" + sensor.identity, "")) {
            feed.comment();

            expect(peer.publish(2), "2.04");

            JsonNode event = feed.event();
            assertThat(event).isEqualTo(gateway.history(sensor.identity).get(1));
            assertThat(event.get("protection").asText()).isEqualTo(channel.toString());
            assertThat(event.get("sequence").isNull()).isTrue();
        }
        assertThat(gateway.http("GET", "/api/v1/devices/" + sensor.identity + "/readings.csv", null)
                        .body()
                        .lines()
                        .skip(1))
                .extracting(row -> row.substring(row.lastIndexOf(',') + 1))
                .containsExactly("signature", channel.toString());
        assertThat(gateway.coap().get(sensor.topic()).value()).isEqualTo(2);
        expect(gateway.coap().get(sensor.topic(), 18), "4.06 not-acceptable");
        expect(gateway.put(sensor.topic(), signed), "2.04");
        expect(gateway.publish(sensor, 3), "2.04");
        assertThat(values(sensor.identity)).containsExactly(1.0, 2.0, 3.0);
    }

    @OnBothChannels
    void anOperatorCanRequireSignaturesOfOneDevice(Protection channel) throws Exception {
        Peer peer = open(Peer.device(channel, gateway));
        TestSensor sensor = peer.sensor();
        String path = "/api/v1/devices/" + sensor.identity;

        gateway.http("PATCH", path, "{\"signaturesRequired\":true}");

        expect(peer.publish(1), "4.01 signature-required");
        expect(peer.register("/rd", "</temp>"), "4.01 signature-required");
        expect(peer.request(Code.DELETE, "/rd/" + sensor.handle), "4.01 signature-required");
        expect(peer.request(Code.PUT, sensor.topic(), 18, sensor.cose(sensor.topic(), TestSensor.senml(2))), "2.01");
        gateway.http("PATCH", path, "{\"signaturesRequired\":false}");
        expect(peer.publish(3), "2.04");
    }

    @OnBothChannels
    void anObserverGetsEachReadingAndALastNotFound(Protection channel) throws Exception {
        Peer peer = open(Peer.device(channel, gateway));
        TestSensor source = gateway.enroll();
        expect(peer.observe(source.topic()), "4.04 unknown-topic");
        gateway.publish(source, 0);
        assertThat(peer.observe(source.topic()).value()).isZero();

        for (int value = 1; value <= 3; value++) {
            gateway.publish(source, value);
            assertThat(peer.next().value()).isEqualTo(value);
        }
        gateway.revoke(source.identity);

        Reply last = peer.next();
        expect(last, "4.04 unknown-topic");
        assertThat(last.options().hasObserve()).isFalse();
        await().until(() -> gateway.gateway().observerCount() == 0);
    }

    @OnBothChannels
    void revocationEndsSessionsAndObservationsAtOnceAndForGood(Protection channel) throws Exception {
        Peer peer = open(Peer.device(channel, gateway));
        Peer bystander = open(Peer.device(channel, gateway));
        bystander.publish(1);
        peer.observe(bystander.sensor().topic());

        gateway.revoke(peer.identity());

        assertThat(peer.next().code()).isEqualTo(channel == Protection.DTLS ? "4.03" : "4.01");
        await().until(() -> gateway.gateway().observerCount() == 0);
        assertThatThrownBy(() -> Peer.over(channel, gateway, peer.sensor())).isInstanceOf(IOException.class);
        await().until(() -> lastRefusal(peer.identity()).equals("revoked"));
        expect(bystander.publish(2), "2.04");

        gateway.authorize(peer.identity());
        if (peer instanceof DtlsPeer dtls) {
            await().until(() -> !dtls.isAnswered());
        } else {
            assertThatThrownBy(() -> peer.publish(1)).hasMessageContaining("Security context not found");
        }
        expect(open(Peer.over(channel, gateway, peer.sensor())).register("/rd", "</temp>"), "2.01");
    }

    @Test
    void aStartDeletesTheSecretsThatACrashAfterARevocationLeft() throws Exception {
        Peer revoked = open(Peer.device(Protection.OSCORE, gateway));
        Peer bystander = open(Peer.device(Protection.OSCORE, gateway));
        DtlsPeer.issueKey(gateway, revoked.identity());
        DtlsPeer.issueKey(gateway, bystander.identity());
        gateway.stop();
        try (Connection database = DriverManager.getConnection(
                        "jdbc:sqlite:" + gateway.data().resolve("roost.db"));
                PreparedStatement revocation =
                        database.prepareStatement("UPDATE devices SET revoked = TRUE WHERE identity = ?")) {
            revocation.setBytes(1, revoked.identity().toBytes());
            assertThat(revocation.executeUpdate()).isOne();
        }

        gateway.start();
        gateway.authorize(revoked.identity());

        assertThatThrownBy(() -> revoked.publish(1)).hasMessageContaining("Security context not found");
        expect(bystander.publish(1), "2.01");
        String keys = "/api/v1/pre-shared-keys/";
        assertThat(gateway.http("DELETE", keys + revoked.identity(), null).statusCode())
                .isEqualTo(404);
        assertThat(gateway.http("DELETE", keys + bystander.identity(), null).statusCode())
                .isBetween(200, 204);
    }

    @OnBothChannels
    void theAnswerToABareReadingAnnouncesCommands(Protection channel) throws Exception {
        Peer peer = open(Peer.device(channel, gateway));
        new CommandApi(gateway, peer.identity()).send("open");

        assertThat(peer.publish(1).options().getMaxAge()).isZero();
    }
}
