package dev.roost.channel.edhoc;

import dev.roost.channel.IdentityKey;
import dev.roost.channel.KeyHandle;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.math.ec.rfc7748.X25519;

/** The key pair of one handshake. */
record Ephemeral(byte[] x, KeyHandle handle) {
    private static final SecureRandom RANDOM = new SecureRandom();

    static Ephemeral generate(Suite suite) {
        if (suite == Suite.P256) {
            return of(SigningKey.generate(Curve.P256));
        }
        byte[] secret = new byte[X25519.SCALAR_SIZE];
        X25519.generatePrivateKey(RANDOM, secret);
        return of(new X25519Key(secret));
    }

    static Ephemeral of(SigningKey p256) {
        return new Ephemeral(
                Arrays.copyOfRange(p256.publicPoint().raw(), 1, 1 + Suite.KEY_BYTES),
                IdentityKey.of(p256).handle());
    }

    static Ephemeral of(X25519Key key) {
        return new Ephemeral(key.publicKey(), key);
    }
}
