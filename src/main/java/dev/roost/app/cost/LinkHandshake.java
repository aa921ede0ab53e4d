package dev.roost.app.cost;

import dev.roost.channel.IdentityKey;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.handshake.Exchange;
import dev.roost.radio.handshake.GatewayPairingKey;
import dev.roost.radio.handshake.HalfOpen;
import dev.roost.radio.handshake.Initiator;
import dev.roost.radio.handshake.NodeCredentials;
import dev.roost.radio.handshake.Responder;
import dev.roost.radio.handshake.RsaKey;
import dev.roost.radio.handshake.TrustedAuthority;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.util.List;
import java.util.Optional;

/** Measures the negotiation of a link key by a node with a key on P-256. */
final class LinkHandshake {
    private static final long NODE = 1;

    private LinkHandshake() {}

    static Conversation measure(Exchange.Family family) {
        IdentityKey gateway = IdentityKey.of(SigningKey.generate(Curve.P256));
        NodeCredentials node =
                NodeCredentials.of(IdentityKey.of(SigningKey.generate(Curve.P256)), family, SecurityLevel.ENC_MIC_32);
        Optional<GatewayPairingKey> pairing = Optional.empty();
        if (family == Exchange.Family.IDENTITY) {
            TrustedAuthority authority = TrustedAuthority.generate();
            pairing = Optional.of(authority.issueToGateway(gateway.identity()));
            node = node.with(authority.issueToNode(node.identity()));
        }
        Responder.Keys keys = new Responder.Keys(
                IdentityKey.of(SigningKey.generate(Curve.ED25519)), gateway, RsaKey::generate, pairing);
        Initiator initiator = new Initiator(node, MacAddress.DEFAULT_PAN, NODE, (byte) 0);
        try {
            HalfOpen open =
                    new Responder(keys, SecurityLevel.MIC_32, MacAddress.DEFAULT_PAN).begin(NODE, initiator.hello());
            byte[] third = initiator.answer(open.flight()).flight();
            return new Conversation(
                    List.of(initiator.hello(), third),
                    List.of(open.flight(), open.verify(third).confirm(1).flight()));
        } catch (Dropped e) {
            throw new IllegalStateException("the link's handshake failed in memory", e);
        }
    }
}
