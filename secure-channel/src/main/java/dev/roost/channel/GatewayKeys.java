package dev.roost.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.roost.store.DataFolder;
import dev.roost.store.PrivateFiles;
import dev.roost.store.StoreException;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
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
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.util.BigIntegers;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** The two lasting keys with which a gateway signs. Sensors pin them, so they are made once and never replaced. */
public record GatewayKeys(SigningKey ed25519, SigningKey p256) {
    private static final String ED25519_FILE = "gateway-ed25519.pem";
    private static final String P256_FILE = "gateway-p256.pem";

    /** Whether a gateway has run in this folder. */
    public static boolean existIn(DataFolder folder) {
        return Files.exists(folder.resolve(ED25519_FILE)) || Files.exists(folder.resolve(P256_FILE));
    }

    /** Reads the keys, which are PKCS#8 in PEM. A missing one is made, unless a sensor may have pinned it. */
    public static GatewayKeys open(DataFolder folder, boolean mayBePinned) {
        return new GatewayKeys(
                open(folder.resolve(ED25519_FILE), Curve.ED25519, mayBePinned),
                open(folder.resolve(P256_FILE), Curve.P256, mayBePinned));
    }

    /** The key that answers a device: one that it can check with the code that it already has, where possible. */
    public SigningKey answering(Curve deviceCurve) {
        return deviceCurve == Curve.ED25519 ? ed25519 : p256;
    }

    private static SigningKey open(Path file, Curve curve, boolean mayBePinned) {
        try {
            if (!Files.exists(file)) {
                if (mayBePinned) {
                    throw new StoreException(
                            "the gateway's key " + file
                                    + " is missing, and sensors have pinned it; put it back, or make a new one as docs/security.md says");
                }
                PrivateFiles.write(file, generate(curve));
            }
            return parse(Files.readAllBytes(file), curve);
        } catch (IOException e) {
            throw new StoreException("cannot use the gateway's key " + file + ": " + PrivateFiles.describe(e), e);
        } catch (GeneralSecurityException | IllegalStateException | IllegalArgumentException e) {
            throw new StoreException(file + " is not a private key on " + curve + " in PKCS#8 PEM", e);
        }
    }

    private static byte[] generate(Curve curve) throws GeneralSecurityException, IOException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm(curve));
        generator.initialize(curve == Curve.ED25519 ? NamedParameterSpec.ED25519 : new ECGenParameterSpec("secp256r1"));
        StringWriter text = new StringWriter();
        try (PemWriter pem = new PemWriter(text)) {
            pem.writeObject(new PemObject(
                    "PRIVATE KEY", generator.generateKeyPair().getPrivate().getEncoded()));
        }
        return text.toString().getBytes(US_ASCII);
    }

    private static SigningKey parse(byte[] file, Curve curve) throws GeneralSecurityException, IOException {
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
