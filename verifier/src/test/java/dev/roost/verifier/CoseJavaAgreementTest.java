package dev.roost.verifier;

import static dev.roost.verifier.Samples.device;
import static dev.roost.verifier.Samples.pack;
import static org.assertj.core.api.Assertions.assertThat;

import COSE.AlgorithmID;
import COSE.Attribute;
import COSE.CoseException;
import COSE.HeaderKeys;
import COSE.Message;
import COSE.OneKey;
import COSE.Sign1Message;
import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Samples.Device;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import java.security.Security;
import java.util.List;
import net.i2p.crypto.eddsa.EdDSASecurityProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CoseJavaAgreementTest {
    /** cose-java finds Ed25519 only in an installed provider. */
    @BeforeAll
    static void installEd25519() {
        Security.addProvider(new EdDSASecurityProvider());
    }

    @AfterAll
    static void removeEd25519() {
        Security.removeProvider(EdDSASecurityProvider.PROVIDER_NAME);
    }

    @ParameterizedTest
    @EnumSource(names = {"ED25519", "P256", "P384", "P521"})
    void coseJavaAcceptsOurReadingsAsSentAndAsForwarded(Curve curve) throws Exception {
        Device device = device(curve, 2);
        OneKey key = new OneKey(CBORObject.DecodeFromBytes(device.topic().key().encoded()));
        byte[] sent = device.cose(300, 1, pack());

        for (byte[] message : List.of(
                sent, Envelope.parse(sent, 18).forwarded(device.topic().key().identity(), 300))) {
            Sign1Message theirs = (Sign1Message) Message.DecodeFromBytes(message);
            theirs.setExternal(device.binding(300).externalData());
            assertThat(theirs.validate(key)).isTrue();
            theirs.setExternal(device.binding(44).externalData());
            assertThat(theirs.validate(key)).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({"ED25519, EDDSA", "P256, ECDSA_256", "P384, ECDSA_384", "P521, ECDSA_512"})
    void weAcceptWhatCoseJavaSigns(Curve curve, AlgorithmID algorithm) throws CoseException, Refusal {
        Device device = device(curve, 3);
        OneKey key = new OneKey(CBORObject.DecodeFromBytes(device.topic().key().encoded())
                .Add(-4, device.secret().secret()));
        Sign1Message theirs = new Sign1Message();
        theirs.addAttribute(HeaderKeys.Algorithm, algorithm.AsCBOR(), Attribute.PROTECTED);
        theirs.addAttribute(HeaderKeys.PARTIAL_IV, new byte[] {7}, Attribute.UNPROTECTED);
        theirs.setExternal(device.binding(7).externalData());
        theirs.SetContent(pack());
        theirs.sign(key);

        assertThat(device.accept(theirs.EncodeToBytes()).sequence()).isEqualTo(7);
    }
}
