package dev.roost.bench;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.PublicPoint;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Signature;
import java.util.Arrays;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.signers.PlainDSAEncoding;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;

/** The two signature algorithms that are measured, as ACCP provides them. */
@SuppressWarnings("ImmutableEnumChecker")
enum Algorithm {
    ED25519("Ed25519", "Ed25519", "Ed25519", Curve.ED25519, 32),
    ES256("ES256", "EC", "SHA256withECDSA", Curve.P256, 65);

    private static final BigInteger ORDER =
            CustomNamedCurves.getByName("secp256r1").getN();

    private final String label;
    private final Curve curve;
    private final int pointBytes;
    private final String signatureName;
    private final ThreadLocal<KeyPairGenerator> generators;
    private final ThreadLocal<Signature> signers = ThreadLocal.withInitial(this::newEngine);

    Algorithm(String label, String keyName, String signatureName, Curve curve, int pointBytes) {
        this.label = label;
        this.signatureName = signatureName;
        this.curve = curve;
        this.pointBytes = pointBytes;
        generators = ThreadLocal.withInitial(() -> newGenerator(keyName));
    }

    Curve curve() {
        return curve;
    }

    KeyPair generate() {
        return generators.get().generateKeyPair();
    }

    /** The point is the end of the key's X.509 form. */
    PublicPoint point(KeyPair keys) {
        byte[] encoded = keys.getPublic().getEncoded();
        return new PublicPoint(curve, Arrays.copyOfRange(encoded, encoded.length - pointBytes, encoded.length));
    }

    /** A signature as COSE carries it. */
    byte[] sign(PrivateKey key, byte[] message) {
        try {
            Signature engine = signers.get();
            engine.initSign(key);
            engine.update(message);
            byte[] signature = engine.sign();
            if (this == ED25519) {
                return signature;
            }

            BigInteger[] parts = StandardDSAEncoding.INSTANCE.decode(ORDER, signature);
            return PlainDSAEncoding.INSTANCE.encode(ORDER, parts[0], parts[1]);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    Signature newEngine() {
        try {
            return Signature.getInstance(signatureName, AmazonCorrettoCryptoProvider.INSTANCE);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("the benchmarks need ACCP's native code", e);
        }
    }

    private static KeyPairGenerator newGenerator(String keyName) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(keyName, AmazonCorrettoCryptoProvider.INSTANCE);
            if (keyName.equals("EC")) {
                generator.initialize(256);
            }
            return generator;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("the benchmarks need ACCP's native code", e);
        }
    }

    @Override
    public String toString() {
        return label;
    }
}
