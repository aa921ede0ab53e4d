package dev.roost.channel.coap.dtls;

import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.PublicPoint;
import java.security.Principal;
import java.security.PublicKey;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.eclipse.californium.elements.auth.RawPublicKeyIdentity;
import org.eclipse.californium.elements.auth.X509CertPath;

/** Public keys as DTLS carries them, and the identities behind them. */
public final class RawKeys {
    private static final AlgorithmIdentifier P256 =
            new AlgorithmIdentifier(X9ObjectIdentifiers.id_ecPublicKey, X9ObjectIdentifiers.prime256v1);
    private static final AlgorithmIdentifier ED25519 = new AlgorithmIdentifier(new ASN1ObjectIdentifier("1.3.101.112"));

    private RawKeys() {}

    public static DeviceKey read(PublicKey key) throws Refusal {
        SubjectPublicKeyInfo info = SubjectPublicKeyInfo.getInstance(key.getEncoded());
        boolean edwards = info.getAlgorithm().equals(ED25519);
        if (!edwards && !info.getAlgorithm().equals(P256)) {
            throw new Refusal(Reason.UNSUPPORTED_ALGORITHM, "a key for DTLS is on P-256 or Ed25519");
        }
        if (info.getPublicKeyData().getPadBits() != 0) {
            throw new Refusal(Reason.MALFORMED, "the key does not end with a whole byte");
        }
        return DeviceKey.parse(
                new PublicPoint(
                                edwards ? Curve.ED25519 : Curve.P256,
                                info.getPublicKeyData().getOctets())
                        .encode(),
                new byte[0]);
    }

    /** Empty for a pre-shared key. */
    static Optional<PublicKey> of(Principal peer) {
        if (peer instanceof X509CertPath certificates) {
            return Optional.of(certificates.getTarget().getPublicKey());
        }
        return peer instanceof RawPublicKeyIdentity raw ? Optional.of(raw.getKey()) : Optional.empty();
    }
}
