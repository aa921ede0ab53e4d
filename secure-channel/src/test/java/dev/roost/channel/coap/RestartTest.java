package dev.roost.channel.coap;

import static dev.roost.channel.Samples.assertFails;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.channel.Fault;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.Samples;
import dev.roost.channel.oscore.ContextStore;
import dev.roost.verifier.internal.Curve;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RestartTest {
    private final Rig rig = new Rig();
    private final IdentityKey device = Samples.newKey(Curve.P256);
    private final List<Request> requests = new ArrayList<>();
    private final List<String> nonces = new ArrayList<>();
    private OscoreClient client;

    @BeforeEach
    void connect() throws Exception {
        client = rig.connect(device);
    }

    /** Records each request, and whose number made the nonce of each protected response. */
    private Response exchange(Request request) {
        requests.add(request);
        Response response = rig.exchange(request);
        if (response.getOptions().hasOscore()) {
            byte[] own = response.getOptions().getOscore();
            nonces.add(HexFormat.of()
                    .formatHex(own.length > 0 ? own : request.getOptions().getOscore()));
        }
        return response;
    }

    private void assertServed(int roundTrips) throws Exception {
        int before = requests.size();
        assertThat(client.send(Request.newGet(), this::exchange).response().getCode())
                .isEqualTo(ResponseCode.CONTENT);
        assertThat(requests).hasSize(before + roundTrips);
    }

    @Test
    void afterEachRestartNoReplayIsServedAndNoNonceReturns() throws Exception {
        rig.resource = opened -> {
            assertThat(requests).containsOnlyOnce(requests.get(requests.size() - 1));
            return new Response(ResponseCode.CONTENT);
        };
        assertServed(1);
        for (int restart = 0; restart < 3; restart++) {
            rig.restart(100);
            List<Request> recorded = List.copyOf(requests);
            for (Request replay : recorded) {
                assertThat(exchange(replay).getOptions().getOscore()).isNotEmpty();
            }
            assertServed(2);
            assertServed(1);
            List.copyOf(requests).forEach(replay -> rig.assertRefused(Fault.REPLAY, replay));
        }

        assertThat(nonces).hasSizeGreaterThan(20).doesNotHaveDuplicates();
    }

    @Test
    void aBurstAfterARestartTakesTheContextOnceAndOnlyWhenThatIsOnDisk() throws Exception {
        rig.restart(100);
        rig.store.disk = new CompletableFuture<>();
        CompletableFuture<Outcome> one =
                rig.server.open(Rig.wire(client.protect(Request.newGet()).outer()));
        CompletableFuture<Outcome> other =
                rig.server.open(Rig.wire(client.protect(Request.newGet()).outer()));
        assertThat(one).isNotDone();
        rig.store.disk.complete(null);

        assertThat(List.of(one.join(), other.join()))
                .allSatisfy(outcome -> assertThat(
                                ((Outcome.Refused) outcome).failure().fault())
                        .isEqualTo(Fault.CHALLENGE));
        assertThat(rig.store.rows.values())
                .singleElement()
                .extracting(row -> row.epoch)
                .isEqualTo(1L);
    }

    @Test
    void aForgeryDoesNotTakeAStoredContext() throws Exception {
        rig.restart(100);
        Request forged = client.protect(Request.newGet()).outer();
        forged.getPayload()[0] ^= 1;
        int writes = rig.store.writes;

        rig.assertRefused(Fault.BAD_TAG, forged);
        assertThat(rig.store.writes).isEqualTo(writes);
        assertThat(rig.contexts.size()).isZero();
    }

    @Test
    void aContextThatLeavesMemoryComesBackWithAChallenge() throws Exception {
        rig.restart(1);
        assertServed(2);
        rig.connect(Samples.newKey(Curve.P256));

        assertThat(rig.contexts.size()).isOne();
        assertServed(2);
    }

    @Test
    void gatewaysThatShareAStoreNeverShareANonce() throws Exception {
        rig.store.shared = true;
        rig.restart(100);
        assertServed(2);
        ChannelServer former = rig.server;
        Outcome.Opened observing =
                (Outcome.Opened) rig.deliver(client.protect(Request.newGet()).outer());
        rig.restart(100);
        assertServed(2);
        rig.server = former;
        exchange(requests.get(requests.size() - 1));

        assertThat(nonces).hasSize(5).doesNotHaveDuplicates();
        assertThat(rig.store.rows.values())
                .singleElement()
                .extracting(row -> row.epoch)
                .isEqualTo(observing.context().epoch() + 1);
        assertFails(Fault.UNKNOWN_CONTEXT, () -> {
            for (int i = 0; i < 4096; i++) {
                observing.protect(new Response(ResponseCode.CONTENT));
            }
        });
    }

    @Test
    void aStoreThatFailsMeansTryAgainLater() throws Exception {
        rig.restart(100);
        rig.store.disk = CompletableFuture.failedFuture(new IOException("the disk is full"));

        assertFails(Fault.OVERLOADED, () -> rig.connect(device));
        assertFails(Fault.OVERLOADED, () -> client.send(Request.newGet(), rig::exchange));
        rig.store.disk = completedFuture(null);
        assertServed(2);
    }

    @Test
    void sealedSecretsCannotBeGivenToAnotherIdentity() throws Exception {
        rig.store.rows.replaceAll((id, row) ->
                new MemoryStore.Row(new ContextStore.Stored(id, rig.key.identity(), row.stored.sealedSecrets())));
        rig.restart(100);

        assertFails(Fault.UNKNOWN_CONTEXT, () -> client.send(Request.newGet(), rig::exchange));
    }
}
