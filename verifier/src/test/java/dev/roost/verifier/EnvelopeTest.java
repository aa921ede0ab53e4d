package dev.roost.verifier;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.NOW;
import static dev.roost.verifier.Samples.VERIFIER;
import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.device;
import static dev.roost.verifier.Samples.hex;
import static dev.roost.verifier.Samples.json;
import static dev.roost.verifier.Samples.pack;
import static dev.roost.verifier.Samples.utf8;
import static dev.roost.verifier.Samples.withSignature;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Samples.Device;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.Limits;
import dev.roost.verifier.internal.RegistrationAnswer;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.SigningKey;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERSequence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
    private static final String JSS_HEADER = "'jss.protected':{'alg':'EdDSA','url':'URL'},";

    @ParameterizedTest
    @EnumSource(Curve.class)
    void everyCurveWorksInEveryEnvelopeThatNamesIt(Curve curve) throws Refusal {
        Device device = device(curve, 9);
        SigningKey key = device.secret();
        Binding binding = device.binding(5);
        List<byte[]> messages =
                new ArrayList<>(List.of(device.cose(5), CoseEnvelope.seal(key, binding, pack(), 1, false)));
        if (curve.joseAlgorithm().isPresent()) {
            messages.add(JwsEnvelope.seal(key, binding, pack(), false));
            messages.add(JwsEnvelope.seal(key, binding, pack(), true));
            messages.add(JssEnvelope.seal(key, binding, Map.of("t", 21.5)));
        }
        Verifier verifier = VERIFIER.allowingWeakCurves();
        Topic topic = Topic.of(DeviceKey.parse(key.publicPoint().encode(), new byte[0]), "/temp");
        Topic otherDevice = device(curve, 10).topic();

        for (byte[] message : messages) {
            VerifiedReading reading = (VerifiedReading) verifier.verify(topic, message, -1, Counter.START);
            int format = reading.contentFormat();
            assertThat(reading.records()).hasToString("[{\"n\":\"t\",\"v\":21.5,\"t\":1760000100}]");
            assertThat(verifier.verify(topic, message, format, reading.counter()))
                    .isEqualTo(Outcome.Repeat.INSTANCE);
            assertRefused(
                    Reason.BAD_SIGNATURE,
                    () -> verifier.verify(Topic.of(topic.key(), "/door"), message, format, Counter.START));
            assertRefused(Reason.BAD_SIGNATURE, () -> verifier.verify(otherDevice, message, format, Counter.START));
            if (curve.isWeak()) {
                assertRefused(Reason.UNSUPPORTED_ALGORITHM, () -> device.accept(message));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"ED25519, -19 -8", "P256, -9 -7", "P384, -51 -35", "P521, -52 -36", "SECP256K1, -47"})
    void theKeyDecidesWhichCoseAlgorithmsFit(Curve curve, String fitting) throws Refusal {
        Device device = device(curve, 1);
        for (int algorithm : List.of(-7, -8, -9, -19, -35, -36, -47, -51, -52, -53, 0, 5)) {
            byte[] header = CBORObject.NewMap().Add(1, algorithm).EncodeToBytes();
            byte[] message = device.coseWithHeaders(HexFormat.of().formatHex(header), "a1064101");
            if (List.of(fitting.split(" ", -1)).contains(Integer.toString(algorithm))) {
                assertThat(device.accept(message).sequence()).isEqualTo(1);
            } else {
                assertRefused(Reason.UNSUPPORTED_ALGORITHM, () -> device.accept(message));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "a protected kid, a2 0127 044100, a1 064101",
        "an unprotected kid, a1 0127, a2 044100 064101",
        "crit naming alg, a2 0127 028101, a1 064101",
        "unknown labels, a2 0127 617801, a2 064101 1863c100",
        "indefinite lengths, bf 0127 ff, bf 065f4101ff ff"
    })
    void coseAccepts(String kind, String protectedHeader, String unprotectedHeader) throws Refusal {
        assertThat(ED25519.accept(ED25519.coseWithHeaders(protectedHeader, unprotectedHeader))
                        .sequence())
                .as(kind)
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "an unprotected alg, '', a2 0127 064101",
        "alg twice, a2 0127 0127, a1 064101",
        "alg in two spellings, a2 0127 180127, a1 064101",
        "alg in both headers, a1 0127, a2 0127 064101",
        "a tagged alg, a1 01c127, a1 064101",
        "alg as a float, a1 01f9c800, a1 064101",
        "crit naming kid, a2 0127 028104, a1 064101",
        "an empty crit, a2 0127 0280, a1 064101",
        "an unprotected crit, a1 0127, a2 028101 064101",
        "bytes after the protected header, a1 0127 00, a1 064101",
        "no Partial IV, a1 0127, a0",
        "a protected Partial IV, a2 0127 064101, a0",
        "two Partial IVs, a1 0127, a2 064101 064101",
        "an empty Partial IV, a1 0127, a1 0640",
        "a Partial IV of nine bytes, a1 0127, a1 0649000000000000000001",
        "an integer Partial IV, a1 0127, a1 0601",
        "an IV as well, a1 0127, a2 054100 064101",
        "a label of bytes, a1 0127, a2 4000 064101",
        "an array for a header, a1 0127, 80"
    })
    void coseIsMalformedWith(String kind, String protectedHeader, String unprotectedHeader) {
        assertThat(assertRefused(
                        Reason.MALFORMED,
                        () -> ED25519.accept(ED25519.coseWithHeaders(protectedHeader, unprotectedHeader))))
                .as(kind)
                .isNotBlank();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "UNSUPPORTED_ALGORITHM | {'alg':'none','kid':'ID','url':'URL','seq':1}",
                "UNSUPPORTED_ALGORITHM | {'alg':'ES256','kid':'ID','url':'URL','seq':1}",
                "BAD_SIGNATURE | {'alg':'Ed25519','kid':'another','url':'URL','seq':1}",
                "BAD_SIGNATURE | {'alg':'Ed25519','kid':'ID','url':'URL/x','seq':1}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','url':'URL','seq':1,'crit':['seq']}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','url':'URL','seq':1,'s\\u0065q':2}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','url':'URL','seq':1}{}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','url':'URL','seq':'1'}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','url':'URL','seq':1.5}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','url':'URL','seq':0}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','url':'URL','seq':9007199254740992}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','url':'URL','seq':18446744073709551617}",
                "MALFORMED | {'alg':'EdDSA','kid':'ID','seq':1}"
            })
    void aJwsHeaderIsRefused(Reason reason, String header) {
        assertRefused(reason, () -> ED25519.accept(ED25519.jwsWithHeader(header)));
    }

    @Test
    void joseKnowsEd25519ByBothNames() throws Refusal {
        assertThat(ED25519.accept(ED25519.jwsWithHeader("{'alg':'Ed25519','kid':'ID','url':'URL','seq':3,'typ':'x'}"))
                        .sequence())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'header':{}", "'signatures':[]", "'payload':''"})
    void aFlattenedJwsIsMalformedWith(String member) {
        String flattened = new String(JwsEnvelope.seal(ED25519.secret(), ED25519.binding(1), pack(), true), UTF_8);

        assertRefused(Reason.MALFORMED, () -> ED25519.accept(json("{" + member + "," + flattened.substring(1))));
    }

    @Test
    void jssMembersBecomeRecords() throws Refusal {
        assertThat(ED25519.accept(ED25519.jss(JSS_HEADER + " 'a':1, 'b':'\u00e9','c':true,'measurement_id':1"))
                        .records()
                        .toString()
                        .replace('"', '\''))
                .isEqualTo(
                        "[{'n':'a','v':1,'t':1760000100}, {'n':'b','vs':'\u00e9','t':1760000100}, {'n':'c','vb':true,'t':1760000100}]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                JSS_HEADER + "'a':1",
                JSS_HEADER + "'measurement_id':1,'a':1,'a':2",
                JSS_HEADER + "'measurement_id':1,'a':null",
                JSS_HEADER + "'measurement_id':1,'a':[1]",
                JSS_HEADER + "'measurement_id':1,'Roost-x':1",
                JSS_HEADER + "'measurement_id':1,'jss.signature':'AA'",
                "'jss.protected':{'alg':'EdDSA','url':'URL','roost-x':1},'measurement_id':1,'a':1",
                "'jss.protected':{'alg':'EdDSA'},'measurement_id':1,'a':1",
                "'measurement_id':1,'a':1"
            })
    void jssIsMalformedWith(String members) {
        assertRefused(Reason.MALFORMED, () -> ED25519.accept(ED25519.jss(members)));
    }

    @Test
    void bytesAfterTheEndAreMalformedInEveryEnvelope() {
        for (byte[] message : List.of(
                ED25519.cose(1),
                JwsEnvelope.seal(ED25519.secret(), ED25519.binding(1), pack(), false),
                JwsEnvelope.seal(ED25519.secret(), ED25519.binding(1), pack(), true),
                ED25519.jss(JSS_HEADER + "'measurement_id':1,'a':1"))) {
            assertRefused(Reason.MALFORMED, () -> ED25519.accept(Arrays.copyOf(message, message.length + 1)));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"P256", "P521"})
    void aSignatureInDerIsMalformedAndSaysSo(Curve curve) throws Exception {
        Device device = device(curve, 1);
        byte[] plain = Envelope.parse(device.cose(1), 18).signature();
        int width = plain.length / 2;
        byte[] der = new DERSequence(
                        new ASN1Integer(new BigInteger(1, plain, 0, width)),
                        new ASN1Integer(new BigInteger(1, plain, width, width)))
                .getEncoded();

        assertThat(assertRefused(Reason.MALFORMED, () -> device.accept(withSignature(device.cose(1), old -> der))))
                .contains("DER");
        assertThat(assertRefused(
                        Reason.MALFORMED,
                        () -> device.accept(withSignature(device.cose(1), old -> hex("30".repeat(63))))))
                .endsWith("not 63");
    }

    @Test
    void bareContentNeedsASignature() {
        for (byte[] bare : List.of(pack(), json("[{'v':1}]"), utf8("</temp>"), hex("84" + "a10201".repeat(4)))) {
            assertRefused(Reason.SIGNATURE_REQUIRED, () -> ED25519.accept(bare));
        }
        assertRefused(Reason.SIGNATURE_REQUIRED, () -> VERIFIER.verify(ED25519.topic(), pack(), 112, Counter.START));
        assertRefused(Reason.UNSUPPORTED_FORMAT, () -> ED25519.accept(utf8("21.5")));
    }

    @Test
    void forwardingReplacesTheUnprotectedHeaderAndNothingElse() throws Refusal {
        Identity identity = ED25519.topic().key().identity();
        String wholeNumber = "0648 0000000000000001";

        assertThat(Envelope.parse(ED25519.coseWithHeaders("bf0127ff", "a2 064101 186300"), 18)
                        .forwarded(identity, 1))
                .startsWith(hex("d2"))
                .endsWith(ED25519.coseWithHeaders("bf0127ff", "a2 0450" + identity + wholeNumber));
        assertThat(Envelope.parse(ED25519.coseWithHeaders("a20127044100", "a1064101"), 18)
                        .forwarded(identity, 1))
                .endsWith(ED25519.coseWithHeaders("a20127044100", "a1" + wholeNumber));
    }

    @Test
    void theLongestReadingStillVerifiesOnceForwarded() throws Refusal {
        byte[] longest = CoseEnvelope.seal(
                ED25519.secret(), ED25519.binding(1), json("[{'vs':'" + "x".repeat(16_295) + "'}]"), 1, false);
        byte[] forwarded =
                Envelope.parse(longest, 18).forwarded(ED25519.topic().key().identity(), 1);

        assertThat(longest).hasSize(Limits.MESSAGE_BYTES);
        assertThat(forwarded).hasSize(Limits.FORWARDED_BYTES);
        assertThat(VERIFIER.verifyForwarded(ED25519.topic(), forwarded, 18, Counter.START))
                .isInstanceOf(VerifiedReading.class);
        assertRefused(Reason.TOO_LARGE, () -> ED25519.accept(forwarded));
    }

    @ParameterizedTest
    @CsvSource({"ED25519, false, -8", "ED25519, true, -19", "P256, false, -7", "P256, true, -9"})
    void aRegistrationsAnswerHoldsOnlyForThatRegistration(Curve curve, boolean fullySpecified, int algorithm)
            throws Refusal {
        SigningKey gateway = device(curve, 11).secret();
        Identity device = ED25519.secret().identity();
        byte[] message = RegistrationAnswer.seal(gateway, fullySpecified, new Binding(device, "/rd/a", 4), NOW);
        RegistrationAnswer answer = RegistrationAnswer.open(message, new Binding(device, "/rd/a", 4));

        assertThat(Sign1.decode(message).hasAlgorithm(algorithm)).isTrue();
        assertThat(answer.gatewayIdentity()).isEqualTo(gateway.identity());
        assertThat(answer.time()).isEqualTo(NOW);
        assertRefused(Reason.BAD_SIGNATURE, () -> RegistrationAnswer.open(message, new Binding(device, "/rd/a", 5)));
    }
}
