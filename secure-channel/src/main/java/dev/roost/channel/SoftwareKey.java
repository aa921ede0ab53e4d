package dev.roost.channel;

import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.math.BigInteger;
import org.bouncycastle.crypto.agreement.ECDHBasicAgreement;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.util.BigIntegers;

/** A private key in this process's memory. */
record SoftwareKey(SigningKey key) implements KeyHandle {
    private static final ECDomainParameters P256 = new ECDomainParameters(CustomNamedCurves.getByName("secp256r1"));

    @Override
    public byte[] sign(byte[] message) {
        return key.sign(message);
    }

    @Override
    public byte[] agree(byte[] peer) {
        if (key.curve() != Curve.P256) {
            throw new UnsupportedOperationException("a key on " + key.curve() + " only signs");
        }
        ECDHBasicAgreement agreement = new ECDHBasicAgreement();
        agreement.init(new ECPrivateKeyParameters(new BigInteger(1, key.secret()), P256));
        return BigIntegers.asUnsignedByteArray(
                32,
                agreement.calculateAgreement(
                        new ECPublicKeyParameters(P256.getCurve().decodePoint(peer), P256)));
    }
}
