package dev.roost.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.junit.jupiter.api.Test;

/** Block-wise transfers, duplicates, and datagrams that are not what they should be. */
class TransferTest extends WithGateway {
    private static byte[] longPack(char letter, int length) {
        return ("[{\"t\":1760000000,\"vs\":\"" + String.valueOf(letter).repeat(length) + "\"}]").getBytes(UTF_8);
    }

    private Reply getBlock(RawClient client, String topic, int number) {
        Request request = client.message(Code.GET, topic);
        request.getOptions().setBlock2(4, false, number);
        return client.exchange(request);
    }

    @Test
    void anUploadThatSkipsABlockUsesUpNoNumberAndItsRetrySucceeds() {
        TestSensor sensor = gateway.enroll();
        RawClient client = gateway.newClient();
        byte[] envelope = sensor.cose(sensor.topic(), longPack('x', 3000));
        Request whole = client.message(Code.PUT, sensor.topic(), 18, envelope);

        expect(client.exchange(client.block(whole, envelope, 0)), "2.31");
        expect(client.exchange(client.block(whole, envelope, 2)), "4.08 incomplete");
        Reply retry = client.request(whole);
        expect(retry, "2.01");
        assertThat(retry.options().getBlock1().getNum()).isEqualTo(envelope.length / 512);
        assertThat(gateway.sequences(sensor.identity)).containsExactly(2L);
    }

    @Test
    void aLastBlockSentTwiceGetsTheSameAnswer() {
        TestSensor sensor = gateway.enroll();
        RawClient client = gateway.newClient();
        byte[] envelope = sensor.cose(sensor.topic(), longPack('x', 600));
        Request whole = client.message(Code.PUT, sensor.topic(), 18, envelope);
        client.exchange(client.block(whole, envelope, 0));
        Request last = client.block(whole, envelope, 1);
        expect(client.exchange(last), "2.01");

        // A copy that comes while the first answer is still leaving is dropped, as any retransmission may be.
        await().until(
                        () -> {
                            client.send(last);
                            return client.poll(Duration.ofMillis(200))
                                    .map(Reply::outcome)
                                    .orElse("nothing");
                        },
                        "2.01"::equals);
    }

    @Test
    void theLargestSize1IsRefusedLikeAnyOther() {
        RawClient client = gateway.newClient();
        Request request = client.message(Code.POST, "/rd");
        request.getOptions().setBlock1(0, true, 0).setSize1(Integer.MAX_VALUE);
        // Californium cannot write 2^32 - 1. The option ends the datagram.
        byte[] datagram = new UdpDataSerializer().getByteArray(request);
        datagram[datagram.length - Integer.BYTES] = (byte) 0xff;

        client.send(datagram);
        expect(client.next(), "4.13 too-large");
    }

    @Test
    void theLimitIsExactAndIsRefusedEarlyWithSize1() {
        TestSensor sensor = gateway.enroll();
        int overhead = sensor.cose(sensor.topic(), longPack('x', 1000)).length - 1000;
        byte[] tooLong = sensor.cose(sensor.topic(), longPack('x', 16_385 - overhead));
        RawClient client = gateway.newClient();
        Request announced = client.block(client.message(Code.PUT, sensor.topic(), 18, tooLong), tooLong, 0);
        announced.getOptions().setSize1(tooLong.length);

        for (Reply reply : List.of(
                client.exchange(announced),
                gateway.put(sensor.topic(), tooLong),
                client.exchange(client.message(Code.PUT, sensor.topic(), 18, tooLong)))) {
            expect(reply, "4.13 too-large");
            assertThat(reply.options().getSize1()).isEqualTo(16_384);
        }
        expect(gateway.publish(sensor, "/temp", longPack('x', 16_384 - overhead)), "2.01");
    }

    @Test
    void twoVersionsNeverShareAnEtag() {
        TestSensor sensor = gateway.enroll();
        RawClient client = gateway.newClient();
        gateway.publish(sensor, "/temp", longPack('x', 3000));
        Reply first = getBlock(client, sensor.topic(), 0);
        gateway.publish(sensor, "/temp", longPack('y', 3000));

        Reply continued = getBlock(client, sensor.topic(), 1);
        assertThat(continued.text()).isEqualTo("x".repeat(256));
        assertThat(continued.options().getETags().get(0))
                .isEqualTo(first.options().getETags().get(0));
        Reply fromElsewhere = getBlock(gateway.newClient(), sensor.topic(), 1);
        assertThat(fromElsewhere.text()).isEqualTo("y".repeat(256));
        assertThat(fromElsewhere.options().getETags().get(0))
                .isNotEqualTo(first.options().getETags().get(0));
        expect(getBlock(client, sensor.topic(), 99), "4.02 bad-option");
    }

    @Test
    void unknownPathsAndCriticalOptionsAreRefusedByName() {
        expect(gateway.coap().get("/nothing"), "4.04 unknown-topic");
        Request conditional = gateway.coap().message(Code.GET, "/.well-known/core");
        conditional.getOptions().setIfNoneMatch(true);
        assertThat(gateway.coap().exchange(conditional).code()).isEqualTo("4.02");
        Request proxied = gateway.coap().message(Code.GET, "/rd");
        proxied.getOptions().setProxyScheme("coap");
        expect(gateway.coap().exchange(proxied), "5.05 not-a-proxy");
    }

    @Test
    void damagedDatagramsNeverBreakTheGatewayOrChangeAnything() {
        TestSensor sensor = gateway.enroll();
        RawClient client = gateway.newClient();
        byte[] forgedReading = new TestSensor().cose(sensor.topic(), TestSensor.senml(1), 2, 1);
        byte[] forgedRegistration = new TestSensor().cose("/rd", sensor.links("</a>;rt=\"x\""), 2, 1);
        List<Request> seeds = List.of(
                client.message(Code.PUT, sensor.topic(), 18, forgedReading),
                client.message(Code.PUT, "/s/" + sensor.handle + "/0", -1, forgedReading),
                client.message(Code.POST, "/rd?lt=60&d=x", 18, forgedRegistration),
                client.message(Code.GET, "/rd-lookup/res?rt=t*&page=0&count=2").setObserve(),
                client.message(Code.GET, sensor.topic() + "?c.gt=1").setObserve(),
                client.message(Code.FETCH, "/ps", 606, new byte[] {(byte) 0xa1, 0, 0x61, 'a'}));
        Random random = new Random(8387);
        List<Reply> replies = new ArrayList<>();
        for (int i = 0; i < 6000; i++) {
            byte[] datagram = new UdpDataSerializer().getByteArray(seeds.get(i % seeds.size()));
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                datagram[random.nextInt(datagram.length)] = (byte) random.nextInt(256);
            }
            client.send(random.nextInt(10) == 0 ? Arrays.copyOf(datagram, random.nextInt(datagram.length)) : datagram);
            client.poll(Duration.ofMillis(1)).ifPresent(replies::add);
        }
        replies.addAll(client.drain());

        assertThat(replies)
                .hasSizeGreaterThan(3000)
                .extracting(Reply::code)
                .doesNotContain("5.00", "5.03", "2.01", "2.04");
        assertThat(gateway.device(sensor.identity).get("sequence").asLong()).isEqualTo(1);
        expect(gateway.publish(sensor, 1), "2.01");
    }
}
