package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORObject;
import java.util.Arrays;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.jspecify.annotations.Nullable;

/** The curves of the protocol. A key's curve fixes its hash and its algorithms; no message chooses them. */
public enum Curve {
    ED25519("Ed25519", "Ed25519", 6, 32, 32, 512, -8, -19, "EdDSA"),
    P256("P-256", "secp256r1", 1, 32, 32, 256, -7, -9, "ES256"),
    P384("P-384", "secp384r1", 2, 48, 48, 384, -35, -51, "ES384"),
    P521("P-521", "secp521r1", 3, 66, 66, 512, -36, -52, "ES512"),
    SECP256K1("secp256k1", "secp256k1", 8, 32, 32, 256, -47, -47, "ES256K"),
    SECP160R1("secp160r1", 20, 21, null),
    SECP192R1("secp192r1", 24, 24, "ES192"),
    SECP224R1("secp224r1", 28, 28, null),
    SECT163K1("sect163k1", 21, 21, null),
    SECT233K1("sect233k1", 30, 29, null);

    private static final int UNREGISTERED = 0;

    private final String label;
    private final String secName;
    private final int coseCurve;
    private final int coordinateBytes;
    private final int orderBytes;
    private final int hashBits;
    private final int coseAlgorithm;
    private final int fullySpecifiedAlgorithm;
    private final @Nullable String joseAlgorithm;

    Curve(
            String label,
            String secName,
            int coseCurve,
            int coordinateBytes,
            int orderBytes,
            int hashBits,
            int coseAlgorithm,
            int fullySpecifiedAlgorithm,
            @Nullable String joseAlgorithm) {
        this.label = label;
        this.secName = secName;
        this.coseCurve = coseCurve;
        this.coordinateBytes = coordinateBytes;
        this.orderBytes = orderBytes;
        this.hashBits = hashBits;
        this.coseAlgorithm = coseAlgorithm;
        this.fullySpecifiedAlgorithm = fullySpecifiedAlgorithm;
        this.joseAlgorithm = joseAlgorithm;
    }

    /** A weak curve: it has no COSE number, so it goes by its name. */
    Curve(String name, int coordinateBytes, int orderBytes, @Nullable String joseAlgorithm) {
        this(name, name, UNREGISTERED, coordinateBytes, orderBytes, 256, -7, -7, joseAlgorithm);
    }

    public static Optional<Curve> named(String name) {
        return Arrays.stream(values())
                .filter(curve -> curve.label.equalsIgnoreCase(name))
                .findFirst();
    }

    public boolean isWeak() {
        return coseCurve == UNREGISTERED;
    }

    public int signatureBytes() {
        return 2 * orderBytes;
    }

    /** The COSE algorithm that every library knows. */
    public int coseAlgorithm() {
        return coseAlgorithm;
    }

    /** The COSE algorithm that also names the curve (RFC 9864), where there is one. */
    public int fullySpecifiedAlgorithm() {
        return fullySpecifiedAlgorithm;
    }

    public Optional<String> joseAlgorithm() {
        return Optional.ofNullable(joseAlgorithm);
    }

    boolean fitsJose(String algorithm) {
        return algorithm.equals(joseAlgorithm) || (this == ED25519 && algorithm.equals(label));
    }

    int keyType() {
        return this == ED25519 ? 1 : 2;
    }

    CBORObject coseCurve() {
        return isWeak() ? CBORObject.FromObject(label) : CBORObject.FromObject(coseCurve);
    }

    int coordinateBytes() {
        return coordinateBytes;
    }

    int hashBits() {
        return hashBits;
    }

    Digest newDigest() {
        return switch (hashBits) {
            case 256 -> new SHA256Digest();
            case 384 -> new SHA384Digest();
            default -> new SHA512Digest();
        };
    }

    X9ECParameters parameters() {
        return CustomNamedCurves.getByName(secName);
    }

    ASN1ObjectIdentifier oid() {
        return CustomNamedCurves.getOID(secName);
    }

    @Override
    public String toString() {
        return label;
    }
}
