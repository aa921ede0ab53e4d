package dev.roost.channel.coap.dtls;

import dev.roost.store.StoreException;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetSocketAddress;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.eclipse.californium.scandium.dtls.AlertMessage;
import org.eclipse.californium.scandium.dtls.CertificateMessage;
import org.eclipse.californium.scandium.dtls.CertificateType;
import org.eclipse.californium.scandium.dtls.CertificateVerificationResult;
import org.eclipse.californium.scandium.dtls.ConnectionId;
import org.eclipse.californium.scandium.dtls.HandshakeException;
import org.eclipse.californium.scandium.dtls.HandshakeResultHandler;
import org.eclipse.californium.scandium.dtls.x509.NewAdvancedCertificateVerifier;
import org.eclipse.californium.scandium.util.ServerNames;
import org.jspecify.annotations.Nullable;

/**
 * Judges the other end's key by its identity alone. A certificate is only a wrapper for its key here: its issuer, names
 * and dates say nothing that the operator's list does not.
 */
public record KeyCheck(List<CertificateType> types, Judge judge) implements NewAdvancedCertificateVerifier {
    /** Throws for a key that is not welcome. Its holder has not proven it yet. */
    public interface Judge {
        void check(DeviceKey claimed) throws Refusal;
    }

    /** A handshake that ends because of who the other end is. */
    public static final class Unwelcome extends HandshakeException {
        private static final long serialVersionUID = 1;

        final transient @Nullable Identity identity;
        final Refusal refusal;

        Unwelcome(@Nullable Identity identity, Refusal refusal) {
            super(
                    refusal.getMessage(),
                    new AlertMessage(
                            AlertMessage.AlertLevel.FATAL,
                            refusal.reason() == Reason.OVERLOADED
                                    ? AlertMessage.AlertDescription.INTERNAL_ERROR
                                    : AlertMessage.AlertDescription.BAD_CERTIFICATE),
                    refusal);
            this.identity = identity;
            this.refusal = refusal;
        }
    }

    @Override
    public CertificateVerificationResult verifyCertificate(
            ConnectionId id,
            ServerNames names,
            InetSocketAddress peer,
            boolean client,
            boolean verifySubject,
            boolean truncate,
            CertificateMessage message) {
        Identity claimed = null;
        try {
            DeviceKey key = RawKeys.read(message.getPublicKey());
            claimed = key.identity();
            judge.check(key);
        } catch (Refusal refusal) {
            return new CertificateVerificationResult(id, new Unwelcome(claimed, refusal), null);
        } catch (StoreException e) {
            return new CertificateVerificationResult(
                    id, new Unwelcome(claimed, new Refusal(Reason.OVERLOADED, "the gateway cannot read now")), null);
        }
        return message.getCertificateChain() == null
                ? new CertificateVerificationResult(id, message.getPublicKey(), null)
                : new CertificateVerificationResult(id, message.getCertificateChain(), null);
    }

    @Override
    public List<CertificateType> getSupportedCertificateTypes() {
        return types;
    }

    @Override
    public List<X500Principal> getAcceptedIssuers() {
        return List.of();
    }

    @Override
    public void setResultHandler(HandshakeResultHandler unused) {}
}
