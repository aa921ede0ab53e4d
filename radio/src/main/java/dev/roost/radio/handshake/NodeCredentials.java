package dev.roost.radio.handshake;

import dev.roost.channel.IdentityKey;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Who a node is, and what it offers.
 *
 * @param other the other information that its identity covers
 * @param members the other members of its kit
 * @param gateway the identity that the gateway must prove; if empty, any
 */
public record NodeCredentials(
        IdentityKey key,
        byte[] other,
        List<DeviceKey> members,
        Optional<NodePairingKey> pairingKey,
        Set<Exchange.Family> families,
        Set<SecurityLevel> levels,
        Optional<Identity> gateway) {
    /** A node on its own, which trusts any gateway. */
    public static NodeCredentials of(IdentityKey key, Exchange.Family family, SecurityLevel level) {
        return new NodeCredentials(
                key, new byte[0], List.of(), Optional.empty(), Set.of(family), Set.of(level), Optional.empty());
    }

    public NodeCredentials with(NodePairingKey issued) {
        return new NodeCredentials(key, other, members, Optional.of(issued), families, levels, gateway);
    }

    public NodeCredentials trusting(Identity only) {
        return new NodeCredentials(key, other, members, pairingKey, families, levels, Optional.of(only));
    }

    public Identity identity() {
        return key.publicPoint().identity(other);
    }

    Offer offer() {
        return Offer.of(
                Exchange.among(families, key.curve()).stream()
                        .filter(exchange -> exchange != Exchange.IDENTITY_BASED || pairingKey.isPresent())
                        .toList(),
                levels);
    }
}
