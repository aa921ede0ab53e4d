package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.internal.ContentFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObservationTest {
    private static final Answer NEWS = Answer.content(ContentFormat.TEXT, new byte[500]);

    private final CompletableFuture<Observation> observation = new CompletableFuture<>();

    private void subscribe(Call call) {
        Observation started = call.observe().orElseThrow();
        started.confirmAll();
        started.send(NEWS);
        observation.complete(started);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anObserverOfAQuietTopicNeedsNoNewProofAndOnlyThePlainPortGivesOne(boolean secure) throws IOException {
        try (Rig rig = new Rig(this::subscribe)) {
            Rig.Client client = rig.clientOf(secure ? rig.secure : rig.plain);
            client.exchange(rig.request(Code.GET, "topic").setObserve());
            rig.ticker.advance(Duration.ofHours(1));

            observation.join().send(NEWS);

            assertThat(client.next().getPayload()).isEqualTo(NEWS.payload());
            assertThat(rig.dispatcher.reach().isKnownToReceive(client.address()))
                    .isEqualTo(!secure);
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
