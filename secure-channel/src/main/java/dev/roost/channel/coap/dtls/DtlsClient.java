package dev.roost.channel.coap.dtls;

import dev.roost.channel.HandleProvider;
import dev.roost.channel.IdentityKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Curve;
import java.security.KeyPair;
import java.util.List;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.SystemConfig;
import org.eclipse.californium.scandium.config.DtlsConfig;
import org.eclipse.californium.scandium.config.DtlsConnectorConfig;
import org.eclipse.californium.scandium.dtls.CertificateType;
import org.eclipse.californium.scandium.dtls.DTLSSession;
import org.eclipse.californium.scandium.dtls.SignatureAndHashAlgorithm;
import org.eclipse.californium.scandium.dtls.cipher.XECDHECryptography.SupportedGroup;
import org.eclipse.californium.scandium.dtls.x509.SingleCertificateProvider;

/** A client's end of DTLS, with a raw key. */
public final class DtlsClient {
    private DtlsClient() {}

    /** Offers only its own key's kind of signature, so the gateway shows the key that also answers its registrations. */
    public static DtlsConnectorConfig.Builder with(IdentityKey key, KeyCheck.Judge gateway) {
        KeyPair pair = HandleProvider.keyPairOf(key);
        boolean edwards = key.curve() == Curve.ED25519;
        return DtlsConnectorConfig.builder(configuration())
                .setAsList(DtlsConfig.DTLS_CURVES, edwards ? SupportedGroup.X25519 : SupportedGroup.secp256r1)
                .setAsList(
                        DtlsConfig.DTLS_SIGNATURE_AND_HASH_ALGORITHMS,
                        edwards
                                ? SignatureAndHashAlgorithm.INTRINSIC_WITH_ED25519
                                : SignatureAndHashAlgorithm.SHA256_WITH_ECDSA)
                .setCertificateIdentityProvider(
                        new SingleCertificateProvider(pair.getPrivate(), pair.getPublic()).setVerifyKeyPair(false))
                .setAdvancedCertificateVerifier(new KeyCheck(List.of(CertificateType.RAW_PUBLIC_KEY), gateway));
    }

    /** It sends the gateway's connection ID, and needs none of its own. */
    public static Configuration configuration() {
        return new Configuration(SystemConfig.DEFINITIONS, DtlsConfig.DEFINITIONS)
                .set(DtlsConfig.DTLS_ROLE, DtlsConfig.DtlsRole.CLIENT_ONLY)
                .set(DtlsConfig.DTLS_CONNECTION_ID_LENGTH, 0)
                .set(DtlsConfig.DTLS_RECOMMENDED_SIGNATURE_AND_HASH_ALGORITHMS_ONLY, false)
                .set(DtlsConfig.DTLS_MAX_CONNECTIONS, 4)
                .set(DtlsConfig.DTLS_RECEIVER_THREAD_COUNT, 1)
                .set(DtlsConfig.DTLS_CONNECTOR_THREAD_COUNT, 1);
    }

    /** Whom a finished handshake has proven to be at the other end. */
    public static Identity peerOf(DTLSSession session) {
        try {
            return RawKeys.read(RawKeys.of(session.getPeerIdentity()).orElseThrow())
                    .identity();
        } catch (Refusal e) {
            throw new IllegalStateException("the handshake has checked this key", e);
        }
    }
}
