package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DispatcherTest {
    private final AtomicInteger created = new AtomicInteger();
    private final Rig rig;
    private final Rig.Client client;

    DispatcherTest() throws IOException {
        rig = new Rig(call -> {
            if (call.path().contains("refused")) {
                throw new Refusal(Reason.MALFORMED, "junk");
            }
            if (call.method() == Code.POST) {
                created.incrementAndGet();
            }
            call.respond(Answer.of(call.method() == Code.POST ? ResponseCode.CREATED : ResponseCode.CONTENT));
        });
        client = rig.clientOf(rig.plain);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource({"GET, read", "FETCH, read", "POST, refused"})
    void junkDoesNotPushOutAWriteThatMustNotBeDoneTwice(Code method, String path) throws IOException {
        Request write = rig.request(Code.POST, "new");
        client.exchange(write);
        Rig.Client flooder = rig.clientOf(rig.plain);
        for (int i = 0; i < 400; i++) {
            Request junk = rig.request(method, path);
            junk.getOptions().setBlock1(6, false, 0);
            for (int option = 0; option < 800; option++) {
                junk.getOptions().addUriQuery("");
            }
            flooder.exchange(junk);
        }

        assertThat(client.exchange(write).getCode()).isEqualTo(ResponseCode.CREATED);
        assertThat(created).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({"FETCH, read, CONTENT", "POST, refused, BAD_REQUEST"})
    void aCopyOfALastBlockGetsTheSameAnswer(Code method, String path, ResponseCode code) throws IOException {
        Request first = rig.request(method, path).setPayload(new byte[16]);
        first.getOptions().setBlock1(0, true, 0);
        Request last = rig.request(method, path).setPayload(new byte[16]);
        last.getOptions().setBlock1(0, false, 1);
        client.exchange(first);

        assertThat(client.exchange(last).getCode()).isEqualTo(code);
        assertThat(client.exchange(last).getCode()).isEqualTo(code);
    }
}
