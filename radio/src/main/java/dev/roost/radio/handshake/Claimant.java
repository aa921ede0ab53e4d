package dev.roost.radio.handshake;

import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.util.Optional;

/**
 * A node that has proven an identity.
 *
 * @param key empty if a trusted authority vouched for the identity
 */
public record Claimant(Identity identity, Optional<DeviceKey> key, Optional<Identity> kit) {}
