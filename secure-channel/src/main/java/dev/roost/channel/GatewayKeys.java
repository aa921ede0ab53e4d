package dev.roost.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.roost.store.DataFolder;
import dev.roost.store.StoreException;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The two lasting keys with which a gateway proves who it is, and the key that seals its stored secrets. Sensors pin the
 * first two, so they are made once and never replaced.
 */
public record GatewayKeys(IdentityKey ed25519, IdentityKey p256, Sealer sealer) {
    private static final String ED25519_FILE = "gateway-ed25519.pem";
    private static final String P256_FILE = "gateway-p256.pem";

    /** Stands in for the key files when the keys are in a token. */
    private static final String IDENTITIES_FILE = "gateway-identities";

    /** The files that a gateway may have: the first two, or else the last. */
    public static final List<String> FILES = List.of(ED25519_FILE, P256_FILE, IDENTITIES_FILE);

    /** Whether a gateway has run in this folder. */
    public static boolean existIn(DataFolder folder) {
        return FILES.stream().anyMatch(name -> Files.exists(folder.resolve(name)));
    }

    /** Reads the keys, which are PKCS#8 in PEM. A missing one is made, unless a sensor may have pinned it. */
    public static GatewayKeys open(KeyShelf shelf, boolean mayBePinned) {
        if (shelf.read(IDENTITIES_FILE).isPresent()) {
            throw new StoreException("the gateway's keys are in a PKCS#11 token, as " + shelf.describe(IDENTITIES_FILE)
                    + " says; name that token with --pkcs11-library");
        }
        SigningKey ed25519 = open(shelf, ED25519_FILE, Curve.ED25519, mayBePinned);
        SigningKey p256 = open(shelf, P256_FILE, Curve.P256, mayBePinned);
        return new GatewayKeys(IdentityKey.of(ed25519), IdentityKey.of(p256), Sealer.derivedFrom(ed25519.secret()));
    }

    /**
     * Uses the keys in a token, which must stay open. Missing ones are made there, unless a sensor may have pinned them.
     * The shelf remembers their identities, so that another token is not taken for this one.
     */
    public static GatewayKeys inToken(KeyShelf shelf, HardwareToken token, boolean mayBePinned) {
        if (shelf.read(ED25519_FILE).isPresent() || shelf.read(P256_FILE).isPresent()) {
            throw new StoreException("the gateway has its keys in files, such as " + shelf.describe(P256_FILE)
                    + "; import them into the token and remove the files, or use no token");
        }
        Optional<byte[]> known = shelf.read(IDENTITIES_FILE);
        boolean mayMake = known.isEmpty() && !mayBePinned;
        GatewayKeys keys = new GatewayKeys(
                token.keyPair(Curve.ED25519, mayMake), token.keyPair(Curve.P256, mayMake), token.sealer());
        if (!Arrays.equals(known.orElseGet(() -> shelf.keep(IDENTITIES_FILE, keys.identities())), keys.identities())) {
            throw new StoreException(
                    "the token holds the keys of another gateway than the one in " + shelf.describe(IDENTITIES_FILE));
        }
        return keys;
    }

    /** Checks a shelf without a token at hand, and returns what {@link #identities} would. */
    public static byte[] requireWhole(KeyShelf shelf) {
        return shelf.read(IDENTITIES_FILE).orElseGet(() -> open(shelf, true).identities());
    }

    /** Both identities, as lines of text. */
    public byte[] identities() {
        return (ed25519.identity() + "\n" + p256.identity() + "\n").getBytes(US_ASCII);
    }

    /** A secret that every gateway with these keys works out alike: an Ed25519 signature, which is never sent, of its purpose. */
    public byte[] secretFor(String purpose) {
        return ed25519.handle().sign(("roost1 secret for " + purpose).getBytes(US_ASCII));
    }

    /** The key that answers a device: one that it can check with the code that it already has, where possible. */
    public IdentityKey keyFor(Curve deviceCurve) {
        return deviceCurve == Curve.ED25519 ? ed25519 : p256;
    }

    /** {@link #keyFor} as the envelopes take it. */
    public SigningKey answering(Curve deviceCurve) {
        IdentityKey key = keyFor(deviceCurve);
        return new SigningKey(key.publicPoint(), key.handle()::sign);
    }

    private static SigningKey open(KeyShelf shelf, String name, Curve curve, boolean mayBePinned) {
        Optional<byte[]> file = shelf.read(name);
        if (file.isEmpty() && mayBePinned) {
            throw new StoreException(
                    "the gateway's key " + shelf.describe(name)
                            + " is missing, and sensors have pinned it; put it back, or make a new one as docs/security.md says");
        }
        try {
            return PemKeys.parse(file.isPresent() ? file.get() : shelf.keep(name, PemKeys.generate(curve)), curve);
        } catch (GeneralSecurityException | IOException | IllegalStateException | IllegalArgumentException e) {
            throw new StoreException(shelf.describe(name) + " is not a private key on " + curve + " in PKCS#8 PEM", e);
        }
    }
}
