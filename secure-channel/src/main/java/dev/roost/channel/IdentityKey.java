package dev.roost.channel;

import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.SigningKey;

/** A key pair that has a Roost identity, wherever its private half is. */
public record IdentityKey(PublicPoint publicPoint, KeyHandle handle) {
    public static IdentityKey of(SigningKey key) {
        return new IdentityKey(key.publicPoint(), new SoftwareKey(key));
    }

    public Curve curve() {
        return publicPoint.curve();
    }

    /** The identity of this key with no other information. */
    public Identity identity() {
        return publicPoint.identity(new byte[0]);
    }
}
