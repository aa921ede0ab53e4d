package dev.roost.channel.coap.dtls;

import dev.roost.channel.GatewayKeys;
import dev.roost.channel.HandleProvider;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.eclipse.californium.scandium.dtls.CertificateIdentityResult;
import org.eclipse.californium.scandium.dtls.CertificateType;
import org.eclipse.californium.scandium.dtls.ConnectionId;
import org.eclipse.californium.scandium.dtls.HandshakeResultHandler;
import org.eclipse.californium.scandium.dtls.SignatureAndHashAlgorithm;
import org.eclipse.californium.scandium.dtls.cipher.CipherSuite.CertificateKeyAlgorithm;
import org.eclipse.californium.scandium.dtls.cipher.XECDHECryptography.SupportedGroup;
import org.eclipse.californium.scandium.dtls.x509.CertificateProvider;
import org.eclipse.californium.scandium.util.ServerNames;

/** Shows the gateway's P-256 key, or its Ed25519 key to a client that offers no ECDSA on P-256. */
final class OwnKeys implements CertificateProvider {
    private final KeyPair p256;
    private final KeyPair ed25519;
    private final List<X509Certificate> chain;

    /** The chain is empty, or certifies the P-256 key. */
    OwnKeys(GatewayKeys keys, List<X509Certificate> chain) {
        p256 = HandleProvider.keyPairOf(keys.p256());
        ed25519 = HandleProvider.keyPairOf(keys.ed25519());
        this.chain = chain;
    }

    @Override
    public CertificateIdentityResult requestCertificateIdentity(
            ConnectionId id,
            boolean client,
            List<X500Principal> issuers,
            ServerNames names,
            List<CertificateKeyAlgorithm> algorithms,
            List<SignatureAndHashAlgorithm> signatures,
            List<SupportedGroup> curves) {
        if (signatures.contains(SignatureAndHashAlgorithm.INTRINSIC_WITH_ED25519)
                && !(signatures.contains(SignatureAndHashAlgorithm.SHA256_WITH_ECDSA)
                        && curves.contains(SupportedGroup.secp256r1))) {
            return new CertificateIdentityResult(id, ed25519.getPrivate(), ed25519.getPublic());
        }
        return chain.isEmpty()
                ? new CertificateIdentityResult(id, p256.getPrivate(), p256.getPublic())
                : new CertificateIdentityResult(id, p256.getPrivate(), chain);
    }

    @Override
    public List<CertificateKeyAlgorithm> getSupportedCertificateKeyAlgorithms() {
        return List.of(CertificateKeyAlgorithm.EC);
    }

    @Override
    public List<CertificateType> getSupportedCertificateTypes() {
        return chain.isEmpty()
                ? List.of(CertificateType.RAW_PUBLIC_KEY)
                : List.of(CertificateType.RAW_PUBLIC_KEY, CertificateType.X_509);
    }

    @Override
    public void setResultHandler(HandshakeResultHandler unused) {}
}
