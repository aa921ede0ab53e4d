package dev.roost.verifier;

import static dev.roost.verifier.Samples.VERIFIER;
import static dev.roost.verifier.Samples.after;
import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.device;
import static dev.roost.verifier.Samples.hex;
import static dev.roost.verifier.Samples.json;
import static dev.roost.verifier.Samples.readVector;
import static dev.roost.verifier.Samples.utf8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.verifier.Samples.Device;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@EnabledIfSystemProperty(named = "roost.shared", matches = ".+")
class RoostVectorsTest {
    static Stream<Named<JsonNode>> devices() throws IOException {
        return readVector("roost/vectors.json")
                .get("devices")
                .valueStream()
                .map(device -> Named.of(device.get("identity").asText(), device));
    }

    @ParameterizedTest
    @MethodSource("devices")
    void keysAndIdentitiesMatch(JsonNode vector) throws Refusal {
        assertThat(signer(vector).secret().publicPoint().encode()).isEqualTo(bytes(vector, "/P"));
        assertThat(DeviceKey.parse(bytes(vector, "/P"), bytes(vector, "/O")).identity())
                .hasToString(vector.get("identity").asText());
    }

    @ParameterizedTest
    @MethodSource("devices")
    void registrationsAreSignedByteForByteAndVerify(JsonNode vector) throws Refusal {
        Device device = signer(vector);
        Binding binding = new Binding(
                device.topic().key().identity(),
                vector.at("/registration/target").asText(),
                1);
        byte[] message = bytes(vector, "/registration/cose");

        assertThat(CoseEnvelope.seal(
                        device.secret(),
                        binding,
                        utf8(vector.at("/registration/links").asText()),
                        1,
                        true))
                .isEqualTo(message);
        assertThat(Envelope.parse(message, 18)
                        .isSignedBy(device.secret().publicPoint(), binding.identity(), binding.target(), 1))
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("devices")
    void readingsAreSignedByteForByte(JsonNode vector) throws Refusal {
        Device device = signer(vector);
        byte[] cose =
                CoseEnvelope.seal(device.secret(), device.binding(300), bytes(vector, "/reading/senml"), 1, false);

        assertThat(cose).isEqualTo(bytes(vector, "/reading/cose"));
        assertThat(Envelope.parse(cose, 18)
                        .signingInput(
                                device.topic().key().identity(), device.topic().target(), 300))
                .isEqualTo(bytes(vector, "/reading/toBeSigned"));
        assertThat(JwsEnvelope.seal(device.secret(), device.binding(301), json("[{'n':'t','v':21.5}]"), false))
                .asString(UTF_8)
                .isEqualTo(vector.get("jws").asText());
        // JssEnvelope.seal always writes a url, which the vector leaves out.
        String alg = device.secret().curve().joseAlgorithm().orElseThrow();
        assertThat(device.jss("'jss.protected':{'alg':'" + alg + "'},'chip_temp':20953,'measurement_id':302"))
                .asString(UTF_8)
                .isEqualTo(vector.get("jss").asText());
    }

    @ParameterizedTest
    @MethodSource("devices")
    void readingsVerifyOneAfterAnother(JsonNode vector) throws Refusal {
        Topic topic = Topic.of(DeviceKey.parse(bytes(vector, "/P"), bytes(vector, "/O")), "/temp")
                .asOnlyTopic();
        byte[] message = bytes(vector, "/reading/cose");

        VerifiedReading cose = (VerifiedReading) VERIFIER.verify(topic, message, 18, after(45));
        VerifiedReading jws =
                (VerifiedReading) VERIFIER.verify(topic, utf8(vector.get("jws").asText()), 0, cose.counter());
        VerifiedReading jss =
                (VerifiedReading) VERIFIER.verify(topic, utf8(vector.get("jss").asText()), 50, jws.counter());

        assertThat(List.of(cose, jws, jss))
                .extracting(VerifiedReading::sequence)
                .containsExactly(300L, 301L, 302L);
        assertThat(List.of(cose, jws, jss))
                .extracting(reading -> reading.records().get(0).value().orElseThrow())
                .containsExactly(21.5, 21.5, 20953.0);
        assertRefused(Reason.BAD_SIGNATURE, () -> VERIFIER.verify(topic, message, 18, after(43)));
    }

    private static Device signer(JsonNode vector) {
        Curve curve = Curve.named(vector.get("curve").asText()).orElseThrow();
        return device(new SigningKey(curve, bytes(vector, "/privateKey")), bytes(vector, "/O"));
    }

    private static byte[] bytes(JsonNode vector, String pointer) {
        return hex(vector.requiredAt(pointer).asText());
    }
}
