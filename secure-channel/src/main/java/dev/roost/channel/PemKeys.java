package dev.roost.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.EdECPrivateKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.NamedParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Optional;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.util.BigIntegers;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** Private keys on Ed25519 or P-256, as PKCS#8 in PEM. */
public final class PemKeys {
    private PemKeys() {}

    /** Empty unless the file holds a key on one of the two curves. */
    public static Optional<SigningKey> read(byte[] file) {
        return read(file, Curve.ED25519).or(() -> read(file, Curve.P256));
    }

    private static Optional<SigningKey> read(byte[] file, Curve curve) {
        try {
            return Optional.of(parse(file, curve));
        } catch (GeneralSecurityException | IOException | IllegalStateException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    public static byte[] generate(Curve curve) throws GeneralSecurityException, IOException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm(curve));
        generator.initialize(curve == Curve.ED25519 ? NamedParameterSpec.ED25519 : new ECGenParameterSpec("secp256r1"));
        StringWriter text = new StringWriter();
        try (PemWriter pem = new PemWriter(text)) {
            pem.writeObject(new PemObject(
                    "PRIVATE KEY", generator.generateKeyPair().getPrivate().getEncoded()));
        }
        return text.toString().getBytes(US_ASCII);
    }

    static SigningKey parse(byte[] file, Curve curve) throws GeneralSecurityException, IOException {
        PemObject pem = new PemReader(new StringReader(new String(file, US_ASCII))).readPemObject();
        if (pem == null) {
            throw new InvalidKeySpecException("no PEM");
        }
        PrivateKey key =
                KeyFactory.getInstance(algorithm(curve)).generatePrivate(new PKCS8EncodedKeySpec(pem.getContent()));
        if (key instanceof EdECPrivateKey edwards) {
            return new SigningKey(curve, edwards.getBytes().orElseThrow());
        }
        ECPrivateKey weierstrass = (ECPrivateKey) key;
        if (!weierstrass
                .getParams()
                .getOrder()
                .equals(CustomNamedCurves.getByName("secp256r1").getN())) {
            throw new InvalidKeySpecException("another curve");
        }
        return new SigningKey(curve, BigIntegers.asUnsignedByteArray(32, weierstrass.getS()));
    }

    private static String algorithm(Curve curve) {
        return curve == Curve.ED25519 ? "Ed25519" : "EC";
    }
}
