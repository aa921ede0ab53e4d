package dev.roost.app.client;

import dev.roost.app.cli.CommandFailure;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.coap.EdhocClient;
import dev.roost.channel.coap.Transport;
import dev.roost.channel.coap.dtls.DtlsClient;
import dev.roost.channel.coap.dtls.KeyCheck;
import dev.roost.channel.edhoc.Credential;
import dev.roost.channel.edhoc.CredentialId;
import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.edhoc.Method;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.edhoc.Peers;
import dev.roost.channel.edhoc.Session;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.scandium.DTLSConnector;
import org.eclipse.californium.scandium.dtls.AlertMessage;
import org.eclipse.californium.scandium.dtls.HandshakeException;

/** A command's end of a channel: the key that it proves, and the gateway that it expects. */
public final class ChannelEnd {
    private static final ConnectionId OWN_ID = new ConnectionId(new byte[] {0});

    private final SigningKey key;
    private Optional<Identity> trusted;

    /** Given no gateway, it trusts the first one that it sees. */
    public ChannelEnd(SigningKey key, Optional<Identity> gateway) {
        if (key.curve() != Curve.ED25519 && key.curve() != Curve.P256) {
            throw new CommandFailure("DTLS and EDHOC need a key on Ed25519 or P-256, not on " + key.curve());
        }
        this.key = key;
        trusted = gateway;
    }

    ChannelEnd trusting(Identity gateway) {
        return new ChannelEnd(key, Optional.of(gateway));
    }

    private synchronized Optional<String> objection(Identity shown) {
        Identity expected = trusted.orElse(shown);
        trusted = Optional.of(expected);
        return expected.equals(shown)
                ? Optional.empty()
                : Optional.of(
                        "the gateway's " + key.curve() + " identity is " + shown + ", not the trusted " + expected);
    }

    DTLSConnector dtls(InetSocketAddress local) {
        return new DTLSConnector(DtlsClient.with(IdentityKey.of(key), shown -> {
                    Optional<String> objection = objection(shown.identity());
                    if (objection.isPresent()) {
                        throw new Refusal(Reason.HANDSHAKE_FAILED, objection.get());
                    }
                })
                .setAddress(local)
                .build());
    }

    /** The method follows from the curve, so the gateway shows the key that also answers this key's registrations. */
    Session edhoc(Transport transport) throws IOException, InterruptedException {
        List<String> objections = new ArrayList<>();
        Peers gateway = new Peers() {
            @Override
            public Optional<Credential> find(CredentialId reference) {
                return Optional.empty();
            }

            @Override
            public boolean admits(Credential proven) {
                proven.identity().flatMap(shown -> objection(shown)).ifPresent(objections::add);
                return proven.identity().isPresent() && objections.isEmpty();
            }
        };
        Initiator.Settings settings = new Initiator.Settings(
                key.curve() == Curve.ED25519 ? Method.SIGNATURE : Method.STATIC_DH,
                List.of(Party.of(IdentityKey.of(key)).sendingValue()),
                gateway,
                OWN_ID,
                true);
        try {
            return new EdhocClient(settings, transport).connect();
        } catch (ChannelFailure e) {
            String cause = e.fault() == Fault.NOT_ADMITTED ? notAdmitted() : "EDHOC failed: " + e.getMessage();
            throw new IOException(objections.isEmpty() ? cause : objections.get(0), e);
        }
    }

    /** Why a request could not be sent, for a person. */
    String explain(Throwable error) {
        boolean turnedAway = error instanceof HandshakeException failure
                && !(error instanceof KeyCheck.Unwelcome)
                && failure.getAlert().getDescription() == AlertMessage.AlertDescription.BAD_CERTIFICATE;
        return turnedAway ? notAdmitted() : String.valueOf(error.getMessage());
    }

    private String notAdmitted() {
        return "no operator has authorized " + key.identity() + ", or it is revoked";
    }
}
