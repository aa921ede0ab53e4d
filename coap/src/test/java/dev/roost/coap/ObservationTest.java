package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.internal.ContentFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObservationTest {
    private static final Answer NEWS = Answer.content(ContentFormat.TEXT, new byte[500]);

    private final CompletableFuture<Observation> observation = new CompletableFuture<>();
    private final Rig rig;
    private final Reach reach;

    ObservationTest() throws IOException {
        rig = new Rig(call -> call.observe()
                .ifPresentOrElse(
                        started -> {
                            started.confirmAll();
                            started.send(NEWS);
                            observation.complete(started);
                        },
                        () -> call.respond(Answer.of(ResponseCode.CONTENT))));
        reach = rig.dispatcher.reach();
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    /** Returns once the gateway has dealt with all that the client has sent. */
    private void catchUp(Rig.Client client) throws Exception {
        client.exchange(rig.request(Code.GET, "other"));
        rig.dispatcher.protocol().submit(() -> {}).get();
    }

    @ParameterizedTest
    @CsvSource({"false, true, true", "false, false, false", "true, true, false"})
    void onlyAnAcknowledgmentOnThePlainPortRenewsAProof(boolean secure, boolean acknowledges, boolean renewed)
            throws Exception {
        Rig.Client client = rig.clientOf(secure ? rig.secure : rig.plain);
        client.exchange(rig.request(Code.GET, "topic").setObserve());
        rig.ticker.advance(Duration.ofMinutes(9));

        observation.join().send(NEWS);
        Response notification = client.nextAfterAnsweringPings();
        if (acknowledges) {
            client.answer(notification, CoAP.Type.ACK);
        }
        catchUp(client);
        rig.ticker.advance(Duration.ofMinutes(9));

        assertThat(reach.isKnownToReceive(client.address())).isEqualTo(renewed);
    }

    @Test
    void anObserverOfAQuietTopicIsProvenAgainEvenWithoutCredit() throws Exception {
        Rig.Client client = rig.clientOf(rig.plain);
        client.exchange(rig.request(Code.GET, "topic").setObserve());

        for (int hour = 0; hour < 2; hour++) {
            catchUp(client);
            rig.ticker.advance(Duration.ofHours(1));
            for (int i = 0; i < 1000; i++) {
                reach.send(new byte[16], client.address(), (datagram, peer) -> {});
            }

            observation.join().send(NEWS);
            Response notification = client.nextAfterAnsweringPings();
            assertThat(notification.getPayload()).isEqualTo(NEWS.payload());
            client.answer(notification, CoAP.Type.ACK);
        }
    }
}
