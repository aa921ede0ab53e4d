package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.internal.ContentFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObservationTest {
    private static final Answer NEWS = Answer.content(ContentFormat.TEXT, new byte[500]);

    private final CompletableFuture<Observation> observation = new CompletableFuture<>();

    private void subscribe(Call call) {
        call.observe()
                .ifPresentOrElse(
                        started -> {
                            started.confirmAll();
                            started.send(NEWS);
                            observation.complete(started);
                        },
                        () -> call.respond(NEWS));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anObserverOfAQuietTopicNeedsNoNewProofAndGetsNone(boolean secure) throws IOException {
        try (Rig rig = new Rig(this::subscribe)) {
            Rig.Client client = rig.clientOf(secure ? rig.secure : rig.plain);
            client.exchange(rig.request(Code.GET, "topic").setObserve());
            rig.ticker.advance(Duration.ofHours(1));

            observation.join().send(NEWS);

            assertThat(client.next().getPayload()).isEqualTo(NEWS.payload());
            assertThat(rig.dispatcher.reach().isKnownToReceive(client.address()))
                    .isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRequestWithAnObserversTokenNeedsAProofOfItsOwn(boolean renews) throws IOException {
        try (Rig rig = new Rig(this::subscribe)) {
            Rig.Client client = rig.clientOf(rig.plain);
            Request first = rig.request(Code.GET, "topic").setObserve();
            client.exchange(first);
            rig.ticker.advance(Duration.ofMinutes(9));
            observation.join().send(NEWS);
            assertThat(client.next().isConfirmable()).isTrue();
            rig.ticker.advance(Duration.ofMinutes(2));

            Request again = rig.request(Code.GET, "topic");
            again.setToken(first.getToken()).setConfirmable(false);
            client.send(renews ? again.setObserve() : again);

            assertThat(client.next()).isInstanceOf(EmptyMessage.class);
            assertThat(((Response) client.next()).getCode()).isEqualTo(ResponseCode.UNAUTHORIZED);
        }
    }

    @Test
    void theLastNotificationOutlastsTheProofToo() throws IOException {
        try (Rig rig = new Rig(this::subscribe)) {
            Rig.Client client = rig.clientOf(rig.plain);
            client.exchange(rig.request(Code.GET, "topic").setObserve());
            rig.ticker.advance(Duration.ofHours(1));
            Answer last = Answer.error(ResponseCode.NOT_FOUND, "gone", "x".repeat(200));

            observation.join().send(last);

            assertThat(client.next().getPayload()).isEqualTo(last.payload());
        }
    }

    @Test
    void anObserverThatStopsAcknowledgingLosesItsProof() throws Exception {
        try (Rig rig = new Rig(this::subscribe, Duration.ofMillis(10))) {
            Rig.Client client = rig.clientOf(rig.plain);
            client.exchange(rig.request(Code.GET, "topic").setObserve());
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            observation.join().onEnd(() -> ended.complete(true));
            assertThat(rig.dispatcher.reach().isKnownToReceive(client.address()))
                    .isTrue();

            observation.join().send(NEWS);
            ended.get(20, TimeUnit.SECONDS);
            rig.dispatcher.protocol().submit(() -> {}).get();

            assertThat(rig.dispatcher.reach().isKnownToReceive(client.address()))
                    .isFalse();
        }
    }
}
