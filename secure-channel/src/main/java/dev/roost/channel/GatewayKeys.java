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
import java.util.Arrays;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.util.BigIntegers;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/**
 * The two lasting keys with which a gateway proves who it is, and the key that seals its stored secrets. Sensors pin the
 * first two, so they are made once and never replaced.
 */
public record GatewayKeys(IdentityKey ed25519, IdentityKey p256, Sealer sealer) {
    private static final String ED25519_FILE = "gateway-ed25519.pem";
    private static final String P256_FILE = "gateway-p256.pem";

    /** Stands in for the key files when the keys are in a token. */
    private static final String IDENTITIES_FILE = "gateway-identities";

    /** Whether a gateway has run in this folder. */
    public static boolean existIn(DataFolder folder) {
        return hasKeyFiles(folder) || Files.exists(folder.resolve(IDENTITIES_FILE));
    }

    /** Reads the keys, which are PKCS#8 in PEM. A missing one is made, unless a sensor may have pinned it. */
    public static GatewayKeys open(DataFolder folder, boolean mayBePinned) {
        if (Files.exists(folder.resolve(IDENTITIES_FILE))) {
            throw new StoreException(
                    "the keys of the gateway in " + folder.path() + " are in a PKCS#11 token; name that token");
        }
        SigningKey ed25519 = open(folder.resolve(ED25519_FILE), Curve.ED25519, mayBePinned);
        SigningKey p256 = open(folder.resolve(P256_FILE), Curve.P256, mayBePinned);
        return new GatewayKeys(IdentityKey.of(ed25519), IdentityKey.of(p256), Sealer.derivedFrom(ed25519.secret()));
    }

    /**
     * Uses the keys in a token, which must stay open. Missing ones are made there, unless a sensor may have pinned them.
     * The folder remembers their identities, so that another token is not taken for this one.
     */
    public static GatewayKeys inToken(DataFolder folder, HardwareToken token, boolean mayBePinned) {
        if (hasKeyFiles(folder)) {
            throw new StoreException("the gateway in " + folder.path()
                    + " has its keys in files; import them into the token and remove the files, or use no token");
        }
        Path file = folder.resolve(IDENTITIES_FILE);
        boolean known = Files.exists(file);
        boolean mayMake = !known && !mayBePinned;
        IdentityKey ed25519 = token.keyPair(Curve.ED25519, mayMake);
        IdentityKey p256 = token.keyPair(Curve.P256, mayMake);
        byte[] identities = (ed25519.identity() + "\n" + p256.identity() + "\n").getBytes(US_ASCII);
        try {
            if (!known) {
                PrivateFiles.write(file, identities);
            } else if (!Arrays.equals(Files.readAllBytes(file), identities)) {
                throw new StoreException("the token holds the keys of another gateway than the one in " + file);
            }
        } catch (IOException e) {
            throw new StoreException("cannot use " + file + ": " + PrivateFiles.describe(e), e);
        }
        return new GatewayKeys(ed25519, p256, token.sealer());
    }

    /** The key that answers a device: one that it can check with the code that it already has, where possible. */
    public IdentityKey keyFor(Curve deviceCurve) {
        return deviceCurve == Curve.ED25519 ? ed25519 : p256;
    }

    /** {@link #keyFor} as the envelopes take it, which only a key in a file can be. */
    public SigningKey answering(Curve deviceCurve) {
        if (keyFor(deviceCurve).handle() instanceof SoftwareKey software) {
            return software.key();
        }
        throw new IllegalStateException("a key in a token signs only through its handle");
    }

    private static boolean hasKeyFiles(DataFolder folder) {
        return Files.exists(folder.resolve(ED25519_FILE)) || Files.exists(folder.resolve(P256_FILE));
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
