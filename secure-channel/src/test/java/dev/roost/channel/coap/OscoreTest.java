package dev.roost.channel.coap;

import static dev.roost.channel.Samples.assertFails;
import static dev.roost.channel.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.Samples;
import dev.roost.channel.oscore.OscoreOption;
import dev.roost.verifier.internal.Curve;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.OpaqueOptionDefinition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OscoreTest {
    private final Rig rig = new Rig();
    private final IdentityKey device = Samples.newKey(Curve.P256);
    private OscoreClient client;

    @BeforeEach
    void connect() throws Exception {
        client = rig.connect(device);
    }

    private Request next() throws ChannelFailure {
        return client.protect(Request.newGet()).outer();
    }

    @Test
    void aForgedPacketWithAHighNumberLocksNoOneOut() throws Exception {
        Request real = next();
        Request forged = Rig.wire(real);
        forged.getOptions()
                .setOscore(new OscoreOption(
                                hex("ffffffffff"),
                                Optional.empty(),
                                OscoreOption.parse(real.getOptions().getOscore())
                                        .kid())
                        .encode());

        Response refusal = rig.assertRefused(Fault.BAD_TAG, forged);
        assertThat(refusal.getCode()).isEqualTo(ResponseCode.BAD_REQUEST);
        assertThat(refusal.getPayloadString()).isEqualTo("Decryption failed");
        assertThat(rig.deliver(real)).isInstanceOf(Outcome.Opened.class);
    }

    @Test
    void reorderedRequestsAreEachAcceptedOnceWithoutAWrite() throws Exception {
        int writes = rig.store.writes;
        Request tooOld = next();
        List<Request> burst = new ArrayList<>();
        while (burst.size() < 64) {
            burst.add(next());
        }
        Collections.shuffle(burst, new Random(8613));

        assertThat(burst)
                .allSatisfy(
                        request -> assertThat(rig.exchange(request).getOptions().getOscore())
                                .isEmpty());
        assertThat(burst)
                .allSatisfy(request -> assertThat(
                                rig.assertRefused(Fault.REPLAY, request).getCode())
                        .isEqualTo(ResponseCode.UNAUTHORIZED));
        rig.assertRefused(Fault.REPLAY, tooOld);
        assertThat(rig.store.writes).isEqualTo(writes);
    }

    @Test
    void twoDevicesMayUseOneToken() throws Exception {
        IdentityKey second = Samples.newKey(Curve.P256);
        ClientExchange one = client.protect(Request.newGet());
        ClientExchange other = rig.connect(second).protect(Request.newGet());
        Outcome.Opened first = (Outcome.Opened) rig.deliver(one.outer());
        Response forOther = rig.exchange(other.outer());

        assertThat(one.outer().getToken()).isEqualTo(other.outer().getToken());
        assertFails(Fault.BAD_TAG, () -> one.open(forOther));
        assertThat(other.open(forOther).getPayloadString())
                .isEqualTo(second.identity().toString());
        assertThat(one.open(first.protect(rig.resource.apply(first))).getPayloadString())
                .isEqualTo(device.identity().toString());
    }

    @ParameterizedTest
    @CsvSource({
        "'', MALFORMED, 4.02",
        "0100, MALFORMED, 4.02",
        "2900, MALFORMED, 4.02",
        "0e000000000000, MALFORMED, 4.02",
        "190005, MALFORMED, 4.02",
        "0900aa, UNKNOWN_CONTEXT, 4.01",
        "09000102030405060708, UNKNOWN_CONTEXT, 4.01"
    })
    void aBadOptionGetsTheErrorOfTheRfc(String option, Fault fault, String code) throws Exception {
        Request request = next();
        request.getOptions().setOscore(hex(option));
        Response refusal = rig.assertRefused(fault, request);

        assertThat(refusal.getCode()).hasToString(code);
        assertThat(refusal.getOptions().getMaxAge()).isZero();
        assertThat(refusal.getOptions().hasOscore()).isFalse();
    }

    @Test
    void onlyClassUOptionsAreOutsideAndNoOtherCanBeAddedThere() throws Exception {
        Request request = Request.newPut();
        request.setPayload("21.5")
                .getOptions()
                .setUriHost("gateway")
                .setUriPath("a/b")
                .setContentFormat(110)
                .setNoResponse(2);
        Request outer = client.protect(request).outer();
        assertThat(outer.getOptions().asSortedList())
                .extracting(Option::getNumber)
                .containsExactly(3, 9);
        outer.getOptions()
                .setUriPath("evil")
                .addUriQuery("x")
                .setAccept(0)
                .setObserve(0)
                .setBlock1(6, false, 0);

        Request inner = ((Outcome.Opened) rig.deliver(outer)).request();
        assertThat(inner.getOptions().asSortedList())
                .isEqualTo(request.getOptions().asSortedList());
        assertThat(inner.getCode()).isEqualTo(Code.PUT);
    }

    @Test
    void anUnknownCriticalInnerOptionGetsAProtectedError() throws Exception {
        Request request = Request.newGet();
        request.getOptions().addOption(new OpaqueOptionDefinition(65001, "unknown").create(new byte[1]));

        assertThat(client.send(request, rig::exchange).response().getCode()).isEqualTo(ResponseCode.BAD_OPTION);
    }

    @Test
    void onlyTheFirstResponseTakesTheNonceOfItsRequest() throws Exception {
        ClientExchange exchange = client.protect(Request.newGet());
        Outcome.Opened opened = (Outcome.Opened) rig.deliver(exchange.outer());
        Response first = opened.protect(Rig.response(ResponseCode.CONTENT, "1"));
        Response second = opened.protect(Rig.response(ResponseCode.CONTENT, "2"));

        assertThat(first.getOptions().getOscore()).isEmpty();
        assertThat(second.getOptions().getOscore()).isEqualTo(hex("0100"));
        exchange.open(first);
        assertFails(Fault.REPLAY, () -> exchange.open(second));
    }

    @Test
    void notificationsHaveTheirOwnNumbersAndOnlyNewerOnesCount() throws Exception {
        ClientExchange exchange = client.protect(Request.newGet().setObserve());
        Outcome.Opened opened = (Outcome.Opened) rig.deliver(exchange.outer());
        List<Response> sent = new ArrayList<>();
        int writes = rig.store.writes;
        for (int i = 0; i < 10_000; i++) {
            Response notification = Rig.response(ResponseCode.CONTENT, "" + i);
            notification.getOptions().setObserve(i + 5);
            sent.add(opened.protect(notification));
        }

        assertThat(exchange.outer().getCode()).isEqualTo(Code.FETCH);
        assertThat(sent.get(1).getCode()).isEqualTo(ResponseCode.CONTENT);
        assertThat(sent.get(1).getOptions().getObserve()).isEqualTo(6);
        assertThat(rig.store.writes - writes).isEqualTo(2);
        assertThat(exchange.open(Rig.wire(sent.get(0))).getPayloadString()).isEqualTo("0");
        assertThat(exchange.open(Rig.wire(sent.get(9999))).getPayloadString()).isEqualTo("9999");
        assertFails(Fault.REPLAY, () -> exchange.open(sent.get(9999)));
        assertFails(Fault.REPLAY, () -> exchange.open(sent.get(5000)));
        assertThat(exchange.open(opened.protect(Rig.response(ResponseCode.NOT_FOUND, "")))
                        .getCode())
                .isEqualTo(ResponseCode.NOT_FOUND);
    }

    @Test
    void largeBodiesTravelInBlocksThatAreEachProtected() throws Exception {
        String body = "0123456789".repeat(20);
        StringBuilder received = new StringBuilder();
        rig.resource = opened -> {
            BlockOption upload = opened.request().getOptions().getBlock1();
            if (upload != null) {
                assertThat(upload.getOffset()).isEqualTo(received.length());
                received.append(opened.request().getPayloadString());
                if (upload.isM()) {
                    Response more = new Response(ResponseCode.CONTINUE);
                    more.getOptions().setBlock1(1, true, upload.getNum());
                    return more;
                }
            }
            int number =
                    upload == null ? opened.request().getOptions().getBlock2().getNum() : 0;
            Response part = Rig.response(
                    ResponseCode.CHANGED, received.substring(64 * number, Math.min(200, 64 * number + 64)));
            part.getOptions().setBlock2(2, number < 3, number);
            return part;
        };
        Transport checked = outer -> {
            assertThat(outer.getOptions().asSortedList())
                    .extracting(Option::getNumber)
                    .containsExactly(9);
            return rig.exchange(outer);
        };
        Request request = Request.newPost().setPayload(body);

        assertThat(new InnerBlocks(client, checked, 64, 200)
                        .send(request)
                        .response()
                        .getPayloadString())
                .isEqualTo(body);
        received.setLength(0);
        assertFails(Fault.TOO_LARGE, () -> new InnerBlocks(client, checked, 64, 199).send(request));
    }

    @Test
    void revocationEndsRequestsAndNotificationsAtOnceAndForGood() throws Exception {
        Outcome.Opened observing = (Outcome.Opened) rig.deliver(next());
        rig.revoked.add(device.identity());

        rig.assertRefused(Fault.NOT_ADMITTED, next());
        assertFails(Fault.NOT_ADMITTED, () -> observing.protect(new Response(ResponseCode.CONTENT)));
        rig.contexts.end(device.identity()).join();
        rig.revoked.clear();
        assertFails(Fault.UNKNOWN_CONTEXT, () -> client.send(Request.newGet(), rig::exchange));
    }

    @Test
    void aContextThatTheStoreDisplacesEnds() throws Exception {
        rig.connect(device);
        rig.connect(device);

        rig.assertRefused(Fault.UNKNOWN_CONTEXT, next());
    }

    @Test
    void aCombinedRequestFinishesTheHandshakeEvenIfItsFirstAnswerIsLost() throws Exception {
        client = OscoreClient.combining(
                new EdhocClient(rig.settings(device).sendingValue(), rig::exchange).begin(), Rig.numbersFrom(0));
        Request lost = next();
        assertThat(rig.deliver(lost)).isInstanceOf(Outcome.Opened.class);
        rig.assertRefused(Fault.REPLAY, lost);

        assertThat(next().getOptions().hasOption(21)).isTrue();
        assertThat(client.send(Request.newGet(), rig::exchange).response().getPayloadString())
                .isEqualTo(device.identity().toString());
        assertThat(next().getOptions().hasOption(21)).isFalse();
    }

    @Test
    void aCombinedRequestThatFailsGetsEdhocError1AndNoContext() throws Exception {
        client = OscoreClient.combining(
                new EdhocClient(rig.settings(device), rig::exchange).begin(), Rig.numbersFrom(0));
        ClientExchange exchange = client.protect(Request.newGet());
        Response refusal = rig.assertRefused(Fault.UNKNOWN_CREDENTIAL, exchange.outer());

        assertThat(refusal.getCode()).isEqualTo(ResponseCode.BAD_REQUEST);
        assertThat(refusal.getOptions().getContentFormat()).isEqualTo(64);
        assertThat(refusal.getPayload()[0]).isEqualTo((byte) 1);
        assertFails(Fault.UNKNOWN_CREDENTIAL, () -> exchange.open(refusal));
        rig.assertRefused(Fault.UNKNOWN_HANDSHAKE, next());
        assertThat(rig.store.rows).hasSize(1);
    }
}
