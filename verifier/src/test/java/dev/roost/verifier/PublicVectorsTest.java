package dev.roost.verifier;

import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.hex;
import static dev.roost.verifier.Samples.readVector;
import static dev.roost.verifier.Samples.resolve;
import static dev.roost.verifier.Samples.utf8;
import static dev.roost.verifier.Samples.vectors;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.SignatureCheck;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples of the COSE working group, the JOSE cookbook and RFC 8428. */
@EnabledIfSystemProperty(named = "roost.shared", matches = ".+")
class PublicVectorsTest {
    @ParameterizedTest
    @CsvSource({
        "RFC8152/Appendix_C_2_1, valid",
        "ecdsa-examples/ecdsa-sig-01, valid",
        "ecdsa-examples/ecdsa-sig-02, valid",
        "ecdsa-examples/ecdsa-sig-03, valid",
        "eddsa-examples/eddsa-sig-01, valid",
        "sign1-tests/sign-pass-02, valid",
        "sign1-tests/sign-pass-03, valid",
        "sign1-tests/sign-fail-01, malformed",
        "sign1-tests/sign-fail-02, invalid",
        "sign1-tests/sign-fail-03, invalid",
        "sign1-tests/sign-fail-04, invalid",
        "sign1-tests/sign-fail-06, invalid",
        "sign1-tests/sign-fail-07, invalid",
        // Valid COSE that the protocol rules out: SHA-512 on P-256, Ed448, and an unprotected alg.
        "ecdsa-examples/ecdsa-sig-04, invalid",
        "eddsa-examples/eddsa-sig-02, unsupported-algorithm",
        "sign1-tests/sign-pass-01, malformed"
    })
    void coseExamplesGetTheirVerdicts(String name, String expected) throws IOException {
        JsonNode vector = readVector("cose-sign1/" + name + ".json");
        String verdict;
        try {
            boolean valid = Sign1.decode(hex(vector.at("/output/cbor").asText()))
                    .isSignedBy(
                            publicKey(vector.at("/input/sign0/key")),
                            hex(vector.at("/input/sign0/external").asText()));
            verdict = valid ? "valid" : "invalid";
        } catch (Refusal refusal) {
            verdict = refusal.reason().toString();
        }
        assertThat(verdict).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"curve25519/jws.json", "jws/4_3.ecdsa_signature.json"})
    void joseExamplesHaveValidSignaturesButAreNoReadings(String name) throws Exception {
        JsonNode vector = readVector("jose-cookbook/" + name);
        PublicPoint key = publicKey(vector.at("/input/key"));
        byte[] signed = utf8(vector.at("/signing/sig-input").asText());

        assertThat(new SigningKey(key.curve(), member(vector.at("/input/key"), "d"))
                        .publicPoint()
                        .raw())
                .isEqualTo(key.raw());
        assertThat(SignatureCheck.fastestFor(key.curve()).verifies(key, signed, member(vector.get("signing"), "sig")))
                .isTrue();
        for (String form : List.of(
                vector.at("/output/compact").asText(),
                vector.at("/output/json_flat").toString())) {
            assertThat(assertRefused(Reason.MALFORMED, () -> Envelope.parse(utf8(form), ContentFormat.NONE)))
                    .containsPattern("needs the string \"(kid|url)\"");
        }
    }

    @Test
    void theEd25519ExampleIsSignedByteForByte() throws IOException {
        JsonNode vector = readVector("jose-cookbook/curve25519/jws.json");
        SigningKey key = new SigningKey(Curve.ED25519, member(vector.at("/input/key"), "d"));

        assertThat(key.sign(utf8(vector.at("/signing/sig-input").asText())))
                .isEqualTo(member(vector.get("signing"), "sig"));
    }

    @ParameterizedTest
    @CsvSource({"1-1, 1", "2-1, 2", "2-2, 7", "3-1, 13", "4-1, 13", "5-1, 4", "6-1, 4", "7-1, 3", "7-2, 2", "7-3, 4"})
    void everySenmlExampleResolves(String section, int records) throws Exception {
        assertThat(senml("s5.1." + section + ".json")).hasSize(records);
    }

    @Test
    void senmlResolvesAsTheRfcShows() throws Exception {
        JsonNode resolved = new ObjectMapper().readTree(senml("s5.1.3-1.json").toString());
        Comparator<JsonNode> byValue =
                (a, b) -> (a.isNumber() ? a.doubleValue() == b.doubleValue() : a.equals(b)) ? 0 : 1;

        assertThat(resolved.equals(byValue, readVector("senml-rfc8428/s5.1.4-1.json")))
                .as(resolved.toString())
                .isTrue();
    }

    @Test
    void theCborExampleEqualsItsJsonForm() throws Exception {
        assertThat(senml("s6.cbor")).hasToString(senml("s5.1.2-2.json").toString());
    }

    private static List<SenmlRecord> senml(String name) throws Exception {
        return resolve(Files.readAllBytes(vectors("senml-rfc8428/" + name)));
    }

    private static PublicPoint publicKey(JsonNode jwk) throws Refusal {
        int curve = Map.of("P-256", 1, "P-384", 2, "P-521", 3, "Ed25519", 6, "Ed448", 7)
                .get(jwk.get("crv").asText());
        CBORObject key =
                CBORObject.NewMap().Add(1, jwk.has("y") ? 2 : 1).Add(-1, curve).Add(-2, member(jwk, "x"));
        if (jwk.has("y")) {
            key.Add(-3, member(jwk, "y"));
        }
        return DeviceKey.parse(key.EncodeToBytes(), new byte[0]).point();
    }

    private static byte[] member(JsonNode object, String name) {
        return object.has(name)
                ? Base64.getUrlDecoder().decode(object.get(name).asText())
                : hex(object.get(name + "_hex").asText());
    }
}
