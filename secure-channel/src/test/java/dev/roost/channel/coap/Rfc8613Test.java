package dev.roost.channel.coap;

import static dev.roost.channel.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;

import com.upokecenter.cbor.CBORObject;
import dev.roost.channel.AesCcm;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Samples;
import dev.roost.channel.oscore.ContextKeys;
import dev.roost.channel.oscore.OscoreOption;
import dev.roost.channel.oscore.OscoreSecrets;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Appendix C of RFC 8613. A ciphertext that comes out right shows that its key and nonce did. */
@EnabledIfSystemProperty(named = "roost.shared", matches = ".+")
class Rfc8613Test {
    private static final String REQUEST = "Protected CoAP request (OSCORE message)";

    private final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({"C.1.1", "C.1.2", "C.2.1", "C.2.2", "C.3.1", "C.3.2"})
    void eachContextHasTheGivenKeysAndNonces(String context) throws Exception {
        ContextKeys keys = new ContextKeys(secrets(context));
        byte[] id = value(context, "Sender ID");
        byte[] binding = CBORObject.FromObject(List.of(1, List.of(10), id, new byte[1], new byte[0]))
                .EncodeToBytes();
        byte[] text = {1, 2, 3};
        ContextKeys.Sealed request = keys.sealRequest(0, text);
        byte[] response =
                AesCcm.encrypt(value(context, "Recipient Key"), value(context, "recipient nonce"), binding, text);

        assertThat(request.ciphertext())
                .isEqualTo(AesCcm.encrypt(value(context, "Sender Key"), value(context, "sender nonce"), binding, text));
        assertThat(keys.openResponse(
                        request.option(), new ContextKeys.Sealed(OscoreOption.parse(hex("0100")), response)))
                .isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"C.4, C.1", "C.5, C.2", "C.6, C.3"})
    void eachRequestIsProtectedAndOpenedByteForByte(String vector, String context) throws Exception {
        assertThat(Rig.bytes(protect(vector, context).outer())).isEqualTo(value(vector, REQUEST));
        assertThat(Rig.bytes(open(vector, context).request())).isEqualTo(value(vector, "Unprotected CoAP request"));
    }

    @ParameterizedTest
    @CsvSource({"C.7, false", "C.8, true"})
    void eachResponseIsProtectedAndOpenedByteForByte(String vector, boolean withPartialIv) throws Exception {
        rig.store.shared = withPartialIv;
        byte[] inner = value(vector, "Unprotected CoAP response");
        byte[] outer = value(vector, "Protected CoAP response (OSCORE message)");

        assertThat(Rig.bytes(open("C.4", "C.1").protect((Response) Rig.parse(inner))))
                .isEqualTo(outer);
        assertThat(Rig.bytes(protect("C.4", "C.1").open((Response) Rig.parse(outer))))
                .isEqualTo(inner);
    }

    private static ClientExchange protect(String vector, String context) throws Exception {
        return new OscoreClient(secrets(context + ".1"), Rig.numbersFrom(20))
                .protect((Request) Rig.parse(value(vector, "Unprotected CoAP request")));
    }

    private Outcome.Opened open(String vector, String context) throws Exception {
        rig.contexts.establish(rig.key.identity(), secrets(context + ".2")).join();
        return (Outcome.Opened) rig.deliver((Request) Rig.parse(value(vector, REQUEST)));
    }

    private static OscoreSecrets secrets(String context) throws IOException {
        OscoreSecrets secrets = new OscoreSecrets(
                value(context, "Master Secret"),
                value(context, "Master Salt"),
                new ConnectionId(value(context, "Sender ID")),
                new ConnectionId(value(context, "Recipient ID")),
                Optional.of(value(context, "ID Context")).filter(bytes -> bytes.length > 0));
        return OscoreSecrets.decode(secrets.encode());
    }

    private static byte[] value(String section, String name) throws IOException {
        return hex(Samples.vector("oscore-rfc8613/appendix-c.json")
                .get(section)
                .path(name)
                .asText());
    }
}
