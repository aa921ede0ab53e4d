package dev.roost.radio.link;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bouncycastle.util.Arrays.concatenate;

import com.google.common.primitives.Longs;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.verifier.Identity;
import java.util.Optional;

/** A node's link as it is stored, without its counters. */
public record Link(
        int shortAddress,
        Identity identity,
        Optional<Identity> kit,
        long extendedAddress,
        SecurityLevel level,
        byte[] sealedKey) {
    /** What a key is sealed to, so that it cannot be moved to another row. */
    static byte[] label(Identity identity, long extendedAddress) {
        return concatenate("radio link".getBytes(US_ASCII), identity.toBytes(), Longs.toByteArray(extendedAddress));
    }
}
