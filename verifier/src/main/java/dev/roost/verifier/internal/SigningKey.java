package dev.roost.verifier.internal;

import static java.util.Objects.requireNonNull;

import dev.roost.verifier.Identity;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.function.UnaryOperator;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.crypto.signers.PlainDSAEncoding;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.bouncycastle.util.BigIntegers;
import org.jspecify.annotations.Nullable;

/** A private key. Its signatures are deterministic (RFC 8032, RFC 6979). */
public final class SigningKey {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte @Nullable [] secret;
    private final UnaryOperator<byte[]> signer;
    private final PublicPoint publicPoint;

    /** The secret is the Ed25519 seed, or the big-endian ECDSA scalar. */
    public SigningKey(Curve curve, byte[] secret) {
        byte[] copy = secret.clone();
        this.secret = copy;
        signer = message -> sign(copy, message);
        if (curve == Curve.ED25519) {
            publicPoint = new PublicPoint(
                    curve,
                    new Ed25519PrivateKeyParameters(secret).generatePublicKey().getEncoded());
        } else {
            ECPrivateKeyParameters key = ecdsaKey(curve, secret);
            publicPoint = new PublicPoint(
                    curve,
                    new FixedPointCombMultiplier()
                            .multiply(key.getParameters().getG(), key.getD())
                            .getEncoded(false));
        }
    }

    /** A key whose private half is elsewhere, as in a token, which also decides whether ECDSA is deterministic. */
    public SigningKey(PublicPoint publicPoint, UnaryOperator<byte[]> signer) {
        secret = null;
        this.publicPoint = publicPoint;
        this.signer = signer;
    }

    public static SigningKey generate(Curve curve) {
        if (curve == Curve.ED25519) {
            return new SigningKey(curve, new Ed25519PrivateKeyParameters(RANDOM).getEncoded());
        }
        BigInteger highest = curve.parameters().getN().subtract(BigInteger.ONE);
        BigInteger scalar = BigIntegers.createRandomInRange(BigInteger.ONE, highest, RANDOM);
        return new SigningKey(curve, BigIntegers.asUnsignedByteArray(curve.signatureBytes() / 2, scalar));
    }

    public Curve curve() {
        return publicPoint.curve();
    }

    public PublicPoint publicPoint() {
        return publicPoint;
    }

    /** The identity of this key with no other information. */
    public Identity identity() {
        return publicPoint.identity(new byte[0]);
    }

    public byte[] secret() {
        return requireNonNull(secret, "this key cannot be read").clone();
    }

    public byte[] sign(byte[] message) {
        return signer.apply(message);
    }

    private byte[] sign(byte[] secret, byte[] message) {
        Curve curve = curve();
        if (curve == Curve.ED25519) {
            byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
            Ed25519.sign(secret, 0, publicPoint.raw(), 0, message, 0, message.length, signature, 0);
            return signature;
        }
        DSADigestSigner signer = new DSADigestSigner(
                new ECDSASigner(new HMacDSAKCalculator(curve.newDigest())),
                curve.newDigest(),
                PlainDSAEncoding.INSTANCE);
        signer.init(true, ecdsaKey(curve, secret));
        signer.update(message, 0, message.length);
        return signer.generateSignature();
    }

    private static ECPrivateKeyParameters ecdsaKey(Curve curve, byte[] secret) {
        return new ECPrivateKeyParameters(new BigInteger(1, secret), new ECDomainParameters(curve.parameters()));
    }
}
