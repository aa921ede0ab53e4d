package dev.roost.channel.edhoc;

import dev.roost.channel.KeyHandle;
import org.bouncycastle.math.ec.rfc7748.X25519;

/** An X25519 private key in memory. */
public final class X25519Key implements KeyHandle {
    private final byte[] secret;

    public X25519Key(byte[] secret) {
        this.secret = secret.clone();
    }

    public byte[] publicKey() {
        byte[] key = new byte[X25519.POINT_SIZE];
        X25519.generatePublicKey(secret, 0, key, 0);
        return key;
    }

    @Override
    public byte[] sign(byte[] message) {
        throw new UnsupportedOperationException("an X25519 key does not sign");
    }

    /** All zero for a peer of small order. */
    @Override
    public byte[] agree(byte[] peer) {
        byte[] shared = new byte[X25519.POINT_SIZE];
        X25519.scalarMult(secret, 0, peer, 0, shared, 0);
        return shared;
    }
}
