package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UploadsTest {
    private final Rig rig;
    private final Rig.Client sensor;
    private final Rig.Client stranger;

    UploadsTest() throws IOException {
        rig = new Rig(call -> {
            call.inNameOf(Rig.DEVICE);
            call.respond(Answer.of(call.path().contains("forged") ? ResponseCode.UNAUTHORIZED : ResponseCode.CHANGED));
        });
        sensor = rig.clientOf(rig.plain);
        stranger = rig.clientOf(rig.plain);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private Request block(Code method, String path, int number, boolean more) {
        Request request = rig.request(method, path);
        request.setPayload(new byte[1024]).getOptions().setBlock1(6, more, number);
        return request;
    }

    private ResponseCode upload(Rig.Client client, int number, boolean more) throws IOException {
        return client.exchange(block(Code.PUT, "topic", number, more)).getCode();
    }

    @Test
    void manyOptionsMakeAnUploadNoHeavier() throws IOException {
        upload(sensor, 0, true);
        for (int i = 0; i < 40; i++) {
            Request junk = block(Code.PUT, "junk" + i, 0, true);
            for (int option = 0; option < 1000; option++) {
                junk.getOptions().addUriQuery("");
            }
            assertThat(stranger.exchange(junk).getCode()).isEqualTo(ResponseCode.CONTINUE);
        }

        assertThat(upload(sensor, 1, false)).isEqualTo(ResponseCode.CHANGED);
    }

    @ParameterizedTest
    @EnumSource(names = {"PUT", "FETCH"})
    void strangersPushOutOnlyStrangersUploads(Code method) throws IOException {
        Rig.Client inChannel = rig.clientOf(rig.secure);
        sensor.exchange(rig.request(Code.PUT, "topic"));
        upload(sensor, 0, true);
        upload(inChannel, 0, true);
        upload(stranger, 0, true);
        for (int i = 0; i < 1500; i++) {
            stranger.exchange(block(method, "junk" + i, 0, true));
        }

        assertThat(upload(sensor, 1, false)).isEqualTo(ResponseCode.CHANGED);
        assertThat(upload(inChannel, 1, false)).isEqualTo(ResponseCode.CHANGED);
        assertThat(upload(stranger, 1, false)).isEqualTo(ResponseCode.REQUEST_ENTITY_INCOMPLETE);
    }

    @Test
    void anUploadOutlivesChangesInItsSendersStanding() throws IOException {
        upload(sensor, 0, true);
        sensor.exchange(rig.request(Code.PUT, "signed"));
        upload(sensor, 1, true);
        sensor.exchange(rig.request(Code.PUT, "forged"));

        assertThat(upload(sensor, 2, false)).isEqualTo(ResponseCode.CHANGED);
    }

    @Test
    void targetsThatDifferOnlyInWhereTheyAreCutAreTwoUploads() throws IOException {
        sensor.exchange(block(Code.PUT, "a/bc", 0, true));

        assertThat(sensor.exchange(block(Code.PUT, "ab/c", 1, false)).getCode())
                .isEqualTo(ResponseCode.REQUEST_ENTITY_INCOMPLETE);
    }
}
