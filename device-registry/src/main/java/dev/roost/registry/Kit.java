package dev.roost.registry;

import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Sha256;
import java.util.Arrays;
import java.util.Collection;

/** A box of devices that one scan admits. Its identity is the hash of all their keys. */
public record Kit(Identity identity, boolean revoked, Details details) {
    public static Identity identityOf(Collection<DeviceKey> members) {
        return Identity.fromBytes(Sha256.truncated(members.stream()
                .map(DeviceKey::encoded)
                .sorted(Arrays::compareUnsigned)
                .toArray(byte[][]::new)));
    }
}
