package dev.roost.channel.coap.dtls;

import com.google.common.base.Throwables;
import dev.roost.coap.RefusalListener;
import dev.roost.registry.Handshakes;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Quote;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.security.PublicKey;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.eclipse.californium.scandium.AlertHandler;
import org.eclipse.californium.scandium.DatagramFilter;
import org.eclipse.californium.scandium.DtlsDatagramFilter;
import org.eclipse.californium.scandium.dtls.AlertMessage;
import org.eclipse.californium.scandium.dtls.Connection;
import org.eclipse.californium.scandium.dtls.DTLSContext;
import org.eclipse.californium.scandium.dtls.HandshakeException;
import org.eclipse.californium.scandium.dtls.Handshaker;
import org.eclipse.californium.scandium.dtls.SessionAdapter;
import org.jspecify.annotations.Nullable;

/** Tells the registry of each proven key, and the operator of each failed handshake and bad record. */
final class Sessions extends SessionAdapter implements DatagramFilter, AlertHandler {
    private final DatagramFilter ordinary = new DtlsDatagramFilter();
    private final Handshakes handshakes;
    private final RefusalListener refusals;

    Sessions(Handshakes handshakes, RefusalListener refusals) {
        this.handshakes = handshakes;
        this.refusals = refusals;
    }

    @Override
    public void contextEstablished(Handshaker handshaker, DTLSContext context) throws HandshakeException {
        Optional<PublicKey> proven = RawKeys.of(context.getSession().getPeerIdentity());
        try {
            if (proven.isPresent()) {
                handshakes
                        .enter(RawKeys.read(proven.get()), handshaker.getPeerAddress())
                        .join();
            }
        } catch (Refusal | CompletionException e) {
            throw new KeyCheck.Unwelcome(
                    DtlsPort.identityOf(context.getSession().getPeerIdentity()).orElse(null),
                    Throwables.getRootCause(e) instanceof Refusal refusal
                            ? refusal
                            : new Refusal(Reason.OVERLOADED, "the gateway cannot store now"));
        }
    }

    @Override
    public void handshakeFailed(Handshaker handshaker, Throwable error) {
        InetSocketAddress peer = handshaker.getPeerAddress();
        if (error instanceof KeyCheck.Unwelcome unwelcome) {
            note(unwelcome.identity, peer, unwelcome.refusal);
        } else {
            note(
                    null,
                    peer,
                    new Refusal(Reason.HANDSHAKE_FAILED, "DTLS: " + Quote.of(String.valueOf(error.getMessage()))));
        }
    }

    @Override
    public boolean onMacError(org.eclipse.californium.scandium.dtls.Record record, Connection connection) {
        note(
                DtlsPort.identityOf(connection.getEstablishedPeerIdentity()).orElse(null),
                record.getPeerAddress(),
                new Refusal(
                        Reason.BAD_TAG,
                        connection.hasOngoingHandshake()
                                ? "a DTLS handshake does not decrypt, as with a wrong pre-shared key"
                                : "a DTLS record does not decrypt"));
        return false;
    }

    @Override
    public boolean onReceiving(DatagramPacket packet) {
        return ordinary.onReceiving(packet);
    }

    @Override
    public boolean onReceiving(org.eclipse.californium.scandium.dtls.Record record, Connection connection) {
        return ordinary.onReceiving(record, connection);
    }

    /** Scandium says nothing of such a handshake until it times out. */
    @Override
    public void onAlert(InetSocketAddress peer, AlertMessage alert) {
        if (alert.getDescription() == AlertMessage.AlertDescription.UNKNOWN_PSK_IDENTITY) {
            note(
                    null,
                    peer,
                    new Refusal(
                            Reason.NOT_AUTHORIZED,
                            "DTLS: no pre-shared key has this name, which is an identity in lower case"));
        }
    }

    /** A session has no address once another has taken it. */
    private void note(@Nullable Identity identity, @Nullable InetSocketAddress peer, Refusal refusal) {
        refusals.refused(identity, peer == null ? new InetSocketAddress(0) : peer, refusal);
    }
}
