package dev.roost.verifier.internal;

import java.math.BigInteger;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** Verifies in pure Java, on every platform and curve. */
final class BouncyCastleCheck extends SignatureCheck {
    static final BouncyCastleCheck INSTANCE = new BouncyCastleCheck();

    private BouncyCastleCheck() {}

    @Override
    boolean verifiesEd25519(PublicPoint key, byte[] message, byte[] signature) {
        // Bouncy Castle multiplies by the cofactor and ACCP does not. They agree once R has prime order.
        return Ed25519.verify(signature, 0, key.raw(), 0, message, 0, message.length)
                && Ed25519.validatePublicKeyFull(signature, 0);
    }

    @Override
    boolean verifiesEcdsa(PublicPoint key, byte[] message, BigInteger r, BigInteger s) {
        ECDomainParameters domain = new ECDomainParameters(key.curve().parameters());
        ECPoint point;
        try {
            point = domain.getCurve().decodePoint(key.raw());
        } catch (IllegalArgumentException offCurve) {
            return false;
        }
        ECDSASigner ecdsa = new ECDSASigner();
        ecdsa.init(false, new ECPublicKeyParameters(point, domain));
        Digest digest = key.curve().newDigest();
        byte[] hash = new byte[digest.getDigestSize()];
        digest.update(message, 0, message.length);
        digest.doFinal(hash, 0);
        return ecdsa.verifySignature(hash, r, s);
    }

    @Override
    public String toString() {
        return "Bouncy Castle";
    }
}
