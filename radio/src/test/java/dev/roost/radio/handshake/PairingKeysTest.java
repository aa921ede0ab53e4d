package dev.roost.radio.handshake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.channel.Hkdf;
import dev.roost.verifier.Identity;
import java.util.HexFormat;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class PairingKeysTest {
    private static final Identity NODE = Identity.parse("00112233445566778899aabbccddeeff");
    private static final Identity GATEWAY = Identity.parse("ffeeddccbbaa99887766554433221100");
    private static final String AUTHORITY =
            "roost1-authority 0102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f20 ae216c2e\n";

    /** Issued keys outlive releases, so no new version of the library may change the secret. */
    @Test
    void keysFromTheirFilesAgreeOnAFixedSecret() {
        TrustedAuthority authority = TrustedAuthority.parse(AUTHORITY);
        byte[] secret = NodePairingKey.parse(authority.issueToNode(NODE).text()).secretWith(GATEWAY);

        assertThat(authority.text()).isEqualTo(AUTHORITY);
        assertThat(GatewayPairingKey.parse(authority.issueToGateway(GATEWAY).text())
                        .secretWith(NODE))
                .hasSize(576)
                .isEqualTo(secret);
        assertThat(HexFormat.of().formatHex(Hkdf.sha256(secret)))
                .isEqualTo("08fed59ad2292a2eb84a4d0d428336a07dd936695825b6f36db4d049c6e1a65b");
    }

    @Test
    void aFileSurvivesEditorsAndMail() {
        String mangled =
                "\ufeff\r\n" + AUTHORITY.substring(0, 40).toUpperCase(Locale.ROOT) + "\r\n\t" + AUTHORITY.substring(40);
        assertThat(TrustedAuthority.parse(mangled).text()).isEqualTo(AUTHORITY);
    }

    @Test
    void aWrongFileIsNamedAndNeverQuoted() {
        assertThatThrownBy(() -> GatewayPairingKey.parse(AUTHORITY))
                .hasMessage("it is the authority's key, not the gateway's");
        assertThatThrownBy(() -> TrustedAuthority.parse(AUTHORITY.replace(" 01", " 02")))
                .hasMessage("its digits have been changed");
        assertThatThrownBy(() -> TrustedAuthority.parse(AUTHORITY.substring(0, 50)))
                .hasMessage("it does not go on with exactly 72 hex digits");
        assertThatThrownBy(() -> NodePairingKey.parse("roost1-node " + NODE + " c0" + "00".repeat(47)))
                .hasMessage("its digits have been changed");
        assertThatThrownBy(() -> GatewayPairingKey.parse("roost1-gateway " + NODE + " 80" + "01".repeat(95)))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
