package dev.roost.app.channels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.upokecenter.cbor.CBORObject;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.channel.coap.ClientExchange;
import dev.roost.channel.coap.OscoreClient;
import dev.roost.channel.oscore.OscoreSecrets;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.Test;

class OscoreSocketTest extends WithChannels {
    /** As on a real network, an address must show that it receives. */
    @Override
    protected String[] flags() {
        return new String[] {"--exempt-networks", "none"};
    }

    private OscorePeer device() throws Exception {
        return open(
                new OscorePeer(gateway, gateway.enroll(new TestSensor(Curve.P256), "/rd", TestGateway.TEMPERATURE)));
    }

    private static String refusal(Response outer) {
        assertThat(outer.getOptions().hasOscore()).isFalse();
        assertThat(outer.getOptions().getMaxAge()).isZero();
        return outer.getCode() + " " + outer.getPayloadString();
    }

    @Test
    void aForgeryWithAHighNumberLocksNoOneOut() throws Exception {
        OscorePeer peer = device();
        OscoreSecrets guessed = new OscoreSecrets(
                new byte[16], new byte[8], peer.secrets.senderId(), peer.secrets.recipientId(), Optional.empty());
        Request forged = new OscoreClient(guessed, OscorePeer.numbersFrom(1L << 39))
                .protect(peer.reading(66))
                .outer();
        long before = refusals("bad-tag");

        assertThat(refusal(peer.transmit(forged))).isEqualTo("4.00 Decryption failed");

        expect(peer.publish(1), "2.01");
        assertThat(refusals("bad-tag")).isEqualTo(before + 1);
        assertThat(lastRefusal(peer.identity())).isEqualTo("bad-tag");
    }

    @Test
    void twoDevicesMayUseOneTokenAndMessageIdFromOnePort() throws Exception {
        List<OscorePeer> peers = List.of(device(), device());
        RawClient shared = gateway.newClient();
        List<ClientExchange> exchanges = new ArrayList<>();
        for (OscorePeer peer : peers) {
            Request reading = peer.reading(exchanges.size());
            reading.setMID(7).setToken(new byte[] {1});
            exchanges.add(peer.protect(reading));
        }

        for (ClientExchange exchange : exchanges) {
            expect(
                    new Reply(exchange.open(
                            (Response) shared.exchange(exchange.outer()).message())),
                    "2.01");
        }

        assertThat(values(peers.get(0).identity())).containsExactly(0.0);
        assertThat(values(peers.get(1).identity())).containsExactly(1.0);
    }

    @Test
    void twoDevicesMayObserveWithOneToken() throws Exception {
        TestSensor source = gateway.enroll();
        gateway.publish(source, 1);
        List<OscorePeer> peers = List.of(device(), device());
        for (OscorePeer peer : peers) {
            Request request = peer.socket().message(Code.GET, source.topic()).setObserve();
            request.setToken(new byte[] {1});
            peer.exchange(request);
        }

        gateway.publish(source, 2);

        for (OscorePeer peer : peers) {
            assertThat(peer.next().value()).isEqualTo(2);
        }
    }

    @Test
    void requestsMayComeInAnyOrderWithinTheWindowButOnlyOnce() throws Exception {
        OscorePeer peer = device();
        List<ClientExchange> held = new ArrayList<>();
        for (int number = 0; number <= 64; number++) {
            held.add(peer.protect(peer.reading(number)));
        }
        long before = refusals("replay");

        for (int number : new int[] {64, 1, 30}) {
            assertThat(peer.deliver(held.get(number)).code()).startsWith("2.0");
        }
        for (int number : new int[] {0, 1, 64}) {
            assertThat(refusal(peer.transmit(held.get(number).outer()))).isEqualTo("4.01 Replay detected");
        }

        assertThat(values(peer.identity())).containsExactly(64.0, 1.0, 30.0);
        assertThat(refusals("replay")).isEqualTo(before + 3);
    }

    @Test
    void aRetransmissionGetsTheSameBytesAndStoresABareReadingOnce() throws Exception {
        OscorePeer peer = device();
        ClientExchange exchange = peer.protect(peer.reading(1));

        Reply first = peer.socket().exchange(exchange.outer());
        Reply second = peer.socket().exchange(exchange.outer());

        assertThat(second.message().getBytes()).isEqualTo(first.message().getBytes());
        expect(new Reply(exchange.open((Response) second.message())), "2.01");
        assertThat(values(peer.identity())).containsExactly(1.0);
    }

    @Test
    void aContextOutlivesAChangedPort() throws Exception {
        OscorePeer peer = device();
        expect(peer.publish(1), "2.01");

        peer.changePort();

        expect(peer.publish(2), "2.04");
        assertThat(peer.wire).hasSize(4);
    }

    @Test
    void aNonConfirmableReadingOnTheShortPathGetsNoAnswer() throws Exception {
        OscorePeer peer = device();
        Request reading = peer.message(Code.PUT, "/s/" + peer.sensor().handle + "/0", -1, TestSensor.senml(1));
        reading.setType(CoAP.Type.NON);

        peer.socket().send(peer.protect(reading).outer());

        await().until(() -> values(peer.identity()).equals(List.of(1.0)));
        assertThat(peer.socket().drain()).isEmpty();
    }

    @Test
    void largeMessagesTravelInProtectedBlocksBothWays() throws Exception {
        OscorePeer peer = device();
        String topic = peer.sensor().topic();
        expect(peer.request(Code.PUT, topic, 110, text("x")), "2.01");
        assertThat(peer.observe(topic).text()).contains("x".repeat(5000));

        gateway.publish(peer.sensor(), "/temp", text("y"));
        Response whole = peer.blocks().complete(peer.socket().message(Code.GET, topic), (Response)
                peer.next().message());

        assertThat(whole.getPayloadString()).contains("y".repeat(5000));
        assertThat(peer.wire).allSatisfy(outer -> {
            assertThat(outer.getOptions().hasBlock1() || outer.getOptions().hasBlock2())
                    .isFalse();
            assertThat(outer.getPayloadString()).doesNotContain("xxxxxxxx", "yyyyyyyy");
        });
        expect(peer.request(Code.PUT, topic, 110, new byte[17_000]), "4.13 too-large");
    }

    private static byte[] text(String letter) {
        return ("[{\"vs\":\"" + letter.repeat(5000) + "\"}]").getBytes(UTF_8);
    }

    @Test
    void aBlockInTheClearCannotJoinAProtectedUpload() throws Exception {
        OscorePeer peer = device();
        byte[] body = ("[{\"vs\":\"" + "x".repeat(600) + "\"}]").getBytes(UTF_8);
        Request whole = peer.message(Code.PUT, peer.sensor().topic(), 110, body);
        expect(peer.deliver(peer.protect(peer.socket().block(whole, body, 0))), "2.31");

        expect(peer.socket().exchange(peer.socket().block(whole, body, 1)), "4.08 incomplete");

        expect(peer.deliver(peer.protect(peer.socket().block(whole, body, 1))), "2.01");
    }

    @Test
    void outerBlocksAndUnknownContextsAreRefused() throws Exception {
        OscorePeer peer = device();
        Request split = peer.protect(peer.reading(1)).outer();
        split.getOptions().setBlock1(6, true, 0);
        Request unknown = peer.protect(peer.reading(1)).outer();
        unknown.getOptions().setOscore(new byte[] {0x09, 1, 42});
        long before = refusals("unknown-context");

        assertThat(refusal(peer.transmit(split))).isEqualTo("4.02 Failed to decode COSE");
        assertThat(refusal(peer.transmit(unknown))).isEqualTo("4.01 Security context not found");
        assertThat(refusals("unknown-context")).isEqualTo(before + 1);
    }

    @Test
    void aNinthHandshakeEndsAPeersOldestContext() throws Exception {
        OscorePeer first = device();
        OscorePeer second = open(new OscorePeer(gateway, first.sensor()));
        for (int more = 0; more < 7; more++) {
            open(new OscorePeer(gateway, first.sensor()));
        }

        assertThatThrownBy(() -> first.publish(1)).hasMessageContaining("Security context not found");
        expect(second.publish(1), "2.01");
    }

    @Test
    void aStrangerThatProvesItsKeyIsPendingUntilItIsAuthorized() throws Exception {
        TestSensor stranger = new TestSensor();

        assertThatThrownBy(() -> new OscorePeer(gateway, stranger)).hasMessageStartingWith("not-admitted");

        assertThat(gateway.device(stranger.identity).get("state").asText()).isEqualTo("pending");
        assertThat(gateway.http("GET", "/api/v1/refusals?identity=" + stranger.identity, null)
                        .body())
                .contains("not-authorized");
        gateway.authorize(stranger.identity);
        expect(open(new OscorePeer(gateway, stranger)).register("/rd", "</temp>"), "2.01");
    }

    @Test
    void anIdentityWithOtherInformationShakesHandsByItsKid() throws Exception {
        TestSensor sensor = new TestSensor(SigningKey.generate(Curve.P256), "lot 7".getBytes(UTF_8));
        OscorePeer peer = open(new OscorePeer(gateway, gateway.enroll(sensor, "/rd", "</other>")));

        expect(peer.register("/rd", "</temp>"), "2.01");
        expect(peer.publish(1), "2.01");
    }

    @Test
    void anEdhocErrorStaysWholeEvenWhenItIsFarLongerThanItsRequest() {
        long before = refusals("handshake-failed");
        RawClient client = gateway.newClient();
        Request request = client.message(Code.POST, "/.well-known/edhoc", -1, new byte[] {5, 0x40});
        request.setToken(new byte[0]);

        Reply reply = client.exchange(request);

        assertThat(reply.code()).isEqualTo("4.00");
        assertThat(reply.options().getContentFormat()).isEqualTo(64);
        assertThat(CBORObject.DecodeSequenceFromBytes(reply.payload())[1].AsString())
                .startsWith("unknown-handshake");
        assertThat(refusals("handshake-failed")).isEqualTo(before + 1);
    }
}
