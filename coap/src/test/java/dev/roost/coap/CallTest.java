package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.Test;

class CallTest {
    @Test
    void aSenderIsTrustedFromAnAcceptedMessageToARefusedOneAndAlwaysInAChannel() throws IOException {
        List<Boolean> trusted = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(call -> {
            trusted.add(call.isTrusted());
            call.inNameOf(Rig.DEVICE);
            if (call.path().contains("forged")) {
                throw new Refusal(Reason.BAD_SIGNATURE, "forged");
            }
            call.respond(Answer.of(ResponseCode.CHANGED));
        })) {
            Rig.Client sensor = rig.clientOf(rig.plain);
            for (String path : List.of("signed", "forged", "signed")) {
                sensor.exchange(rig.request(Code.PUT, path));
            }
            rig.clientOf(rig.secure).exchange(rig.request(Code.PUT, "forged"));
        }

        assertThat(trusted).containsExactly(false, true, false, true);
    }

    @Test
    void aRequestWhoseAnswerCannotBeWordedIsToldToTryAgain() throws IOException {
        try (Rig rig = new Rig(call -> call.respondWhen(CompletableFuture.completedFuture("stored"), outcome -> {
            throw new IllegalStateException("no words for " + outcome);
        }))) {
            assertThat(rig.clientOf(rig.plain)
                            .exchange(rig.request(Code.PUT, "topic"))
                            .getCode())
                    .isEqualTo(ResponseCode.SERVICE_UNAVAILABLE);
        }
    }

    @Test
    void requestsThatWaitForAFetchHoldNoneOfTheStrangersPlaces() throws IOException {
        try (Rig rig = new Rig(call -> call.respondWhen(call.fetchFromPeer("links", ContentFormat.TEXT, 100)))) {
            // Each weighs 16 of the 2,048 places.
            for (int i = 0; i < 140; i++) {
                Rig.Client client = rig.clientOf(rig.plain);
                client.send(rig.request(Code.POST, "register").setPayload(new byte[16_000]));

                assertThat(client.next()).isInstanceOf(EmptyMessage.class);
                assertThat(client.next()).isInstanceOf(Request.class);
            }
        }
    }
}
