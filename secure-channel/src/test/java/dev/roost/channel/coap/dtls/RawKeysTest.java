package dev.roost.channel.coap.dtls;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.verifier.Refusal;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class RawKeysTest {
    @Test
    void aKeyWithUnusedBitsIsMalformed() throws GeneralSecurityException {
        String oneUnusedBit = "3059301306072a8648ce3d020106082a8648ce3d030107034201";
        byte[] encoded = HexFormat.of().parseHex(oneUnusedBit + "04" + "22".repeat(64));
        PublicKey key = KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(encoded));

        assertThatThrownBy(() -> RawKeys.read(key))
                .isInstanceOf(Refusal.class)
                .hasMessage("malformed: the key does not end with a whole byte");
    }
}
