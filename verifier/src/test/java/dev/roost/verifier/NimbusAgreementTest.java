package dev.roost.verifier;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.device;
import static dev.roost.verifier.Samples.pack;
import static dev.roost.verifier.Samples.utf8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSObjectJSON;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.util.Base64URL;
import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Samples.Device;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JwsEnvelope;
import java.security.KeyFactory;
import java.security.Provider;
import java.security.Signature;
import java.security.spec.EdECPrivateKeySpec;
import java.security.spec.NamedParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NimbusAgreementTest {
    /** The JDK no longer has secp256k1. */
    private static final Provider PROVIDER = new BouncyCastleProvider();

    @ParameterizedTest
    @EnumSource(names = {"P256", "P384", "P521", "SECP256K1"})
    void nimbusAcceptsOurCompactAndFlattenedReadings(Curve curve) throws Exception {
        Device device = device(curve, 4);
        ECDSAVerifier verifier = new ECDSAVerifier(jwk(device).toPublicJWK());
        verifier.getJCAContext().setProvider(PROVIDER);

        JWSObject compact = JWSObject.parse(seal(device, false));
        assertThat(compact.verify(verifier)).isTrue();
        assertThat(compact.getHeader().toJSONObject()).isEqualTo(header(device).toJSONObject());
        assertThat(JWSObjectJSON.parse(seal(device, true))
                        .getSignatures()
                        .get(0)
                        .verify(verifier))
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"P256", "P384", "P521", "SECP256K1"})
    void weAcceptWhatNimbusSigns(Curve curve) throws JOSEException, Refusal {
        Device device = device(curve, 5);
        ECDSASigner signer = new ECDSASigner(jwk(device));
        signer.getJCAContext().setProvider(PROVIDER);
        JWSObject compact = new JWSObject(header(device), new Payload(pack()));
        compact.sign(signer);
        JWSObjectJSON flattened = new JWSObjectJSON(new Payload(pack()));
        flattened.sign(header(device), signer);

        assertThat(device.accept(utf8(compact.serialize())).sequence()).isEqualTo(9);
        assertThat(device.accept(utf8(flattened.serializeFlattened())).sequence())
                .isEqualTo(9);
    }

    /** Nimbus leaves Ed25519 itself to another library, so the JDK does that part. */
    @Test
    void nimbusAndTheJdkAgreeWithUsOnEd25519() throws Exception {
        Signature jdk = Signature.getInstance("Ed25519");
        jdk.initSign(KeyFactory.getInstance("Ed25519")
                .generatePrivate(new EdECPrivateKeySpec(
                        NamedParameterSpec.ED25519, ED25519.secret().secret())));

        JWSObject ours = JWSObject.parse(seal(ED25519, false));
        jdk.update(ours.getSigningInput());
        assertThat(ours.getSignature().decode()).isEqualTo(jdk.sign());

        byte[] input = new JWSObject(header(ED25519), new Payload(pack())).getSigningInput();
        jdk.update(input);
        assertThat(ED25519.accept(utf8(new String(input, UTF_8) + "." + Base64URL.encode(jdk.sign())))
                        .sequence())
                .isEqualTo(9);
    }

    private static String seal(Device device, boolean flattened) {
        return new String(JwsEnvelope.seal(device.secret(), device.binding(9), pack(), flattened), UTF_8);
    }

    private static JWSHeader header(Device device) {
        return new JWSHeader.Builder(JWSAlgorithm.parse(
                        device.secret().curve().joseAlgorithm().orElseThrow()))
                .keyID(device.topic().key().identity().toString())
                .customParam("url", device.topic().target())
                .customParam("seq", 9L)
                .build();
    }

    private static ECKey jwk(Device device) {
        CBORObject key = CBORObject.DecodeFromBytes(device.topic().key().encoded());
        return new ECKey.Builder(
                        com.nimbusds.jose.jwk.Curve.parse(device.topic().key().curve()),
                        Base64URL.encode(key.get(-2).GetByteString()),
                        Base64URL.encode(key.get(-3).GetByteString()))
                .d(Base64URL.encode(device.secret().secret()))
                .build();
    }
}
