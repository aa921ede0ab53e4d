package dev.roost.radio.handshake;

import dev.roost.channel.Hkdf;
import dev.roost.verifier.Identity;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.crypto.bls.BLS12_381G1;
import org.bouncycastle.util.BigIntegers;

/** Issues the keys of the identity-based exchange. Whoever holds it can compute every such link's key. */
public final class TrustedAuthority {
    private static final String KIND = "authority";
    private static final int SECRET_BYTES = 32;
    private static final int CHECK_BYTES = 4;

    private final BigInteger secret;

    private TrustedAuthority(BigInteger secret) {
        this.secret = secret;
    }

    public static TrustedAuthority generate() {
        return new TrustedAuthority(BigIntegers.createRandomInRange(
                BigInteger.ONE, BLS12_381G1.ORDER.subtract(BigInteger.ONE), new SecureRandom()));
    }

    /** Throws IllegalArgumentException with the cause. */
    public static TrustedAuthority parse(String text) {
        List<byte[]> fields = KeyText.read(text, KIND, SECRET_BYTES, CHECK_BYTES);
        BigInteger secret = new BigInteger(1, fields.get(0));
        if (!Arrays.equals(fields.get(1), check(fields.get(0)))
                || secret.signum() == 0
                || secret.compareTo(BLS12_381G1.ORDER) >= 0) {
            throw new IllegalArgumentException("its digits have been changed");
        }
        return new TrustedAuthority(secret);
    }

    /** Nearly any number is a valid secret, so a typing error would otherwise issue keys that fit nothing. */
    private static byte[] check(byte[] secret) {
        return Arrays.copyOf(Hkdf.sha256(secret), CHECK_BYTES);
    }

    public String text() {
        byte[] bytes = BigIntegers.asUnsignedByteArray(SECRET_BYTES, secret);
        return KeyText.write(KIND, bytes, check(bytes));
    }

    public NodePairingKey issueToNode(Identity node) {
        return new NodePairingKey(
                node,
                BLS12_381G1
                        .constantTimeMultiply(Pairing.nodePoint(node), secret)
                        .normalize());
    }

    public GatewayPairingKey issueToGateway(Identity gateway) {
        return new GatewayPairingKey(gateway, Pairing.gatewayPoint(gateway).constantTimeMultiply(secret));
    }
}
