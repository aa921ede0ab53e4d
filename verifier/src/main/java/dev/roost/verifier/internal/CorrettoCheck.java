package dev.roost.verifier.internal;

import static org.bouncycastle.util.Arrays.concatenate;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;

/** Verifies with the Amazon Corretto Crypto Provider, which is never installed: that would change the host's TLS. */
final class CorrettoCheck extends SignatureCheck {
    static final CorrettoCheck INSTANCE = new CorrettoCheck();

    private static final AlgorithmIdentifier ED25519 = new AlgorithmIdentifier(new ASN1ObjectIdentifier("1.3.101.112"));
    private static final ThreadLocal<Map<Curve, Signature>> ENGINES =
            ThreadLocal.withInitial(() -> new EnumMap<>(Curve.class));

    private static final Map<Curve, byte[]> KEY_HEADS = new ConcurrentHashMap<>();

    private CorrettoCheck() {}

    @Override
    boolean verifiesEd25519(PublicPoint key, byte[] message, byte[] signature) {
        return run(key, message, signature);
    }

    @Override
    boolean verifiesEcdsa(PublicPoint key, byte[] message, BigInteger r, BigInteger s) {
        try {
            byte[] der =
                    StandardDSAEncoding.INSTANCE.encode(key.curve().parameters().getN(), r, s);
            return run(key, message, der);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean run(PublicPoint key, byte[] message, byte[] signature) {
        // An engine that has thrown may hold a key that it has freed, and then fails for good. It is not put back.
        Map<Curve, Signature> idle = ENGINES.get();
        Signature engine = Objects.requireNonNullElseGet(idle.remove(key.curve()), () -> newEngine(key.curve()));
        try {
            byte[] encoded = concatenate(KEY_HEADS.computeIfAbsent(key.curve(), first -> headOf(key)), key.raw());
            engine.initVerify(new EncodedKey(key.curve() == Curve.ED25519 ? "EdDSA" : "EC", encoded));
            engine.update(message);
            boolean valid = engine.verify(signature);
            idle.put(key.curve(), engine);
            return valid;
        } catch (InvalidKeyException | SignatureException e) {
            return false;
        }
    }

    /** A SubjectPublicKeyInfo up to its point. */
    private static byte[] headOf(PublicPoint key) {
        AlgorithmIdentifier algorithm = key.curve() == Curve.ED25519
                ? ED25519
                : new AlgorithmIdentifier(
                        X9ObjectIdentifiers.id_ecPublicKey, key.curve().oid());
        try {
            byte[] whole = new SubjectPublicKeyInfo(algorithm, key.raw()).getEncoded();
            return Arrays.copyOf(whole, whole.length - key.raw().length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Signature newEngine(Curve curve) {
        String name = curve == Curve.ED25519 ? "Ed25519" : "SHA" + curve.hashBits() + "withECDSA";
        try {
            return Signature.getInstance(name, AmazonCorrettoCryptoProvider.INSTANCE);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("ACCP has loaded without " + name, e);
        }
    }

    @Override
    public String toString() {
        return "ACCP";
    }

    /** ACCP reads such a key for one use and frees it at the next, so no native memory is kept for each device. */
    private record EncodedKey(String getAlgorithm, byte[] getEncoded) implements PublicKey {
        @Override
        public String getFormat() {
            return "X.509";
        }
    }
}
