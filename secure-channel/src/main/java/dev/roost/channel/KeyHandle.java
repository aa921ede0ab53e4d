package dev.roost.channel;

/** A private key that can be used but not read, so that it may live in a token. Any thread may use it. */
public interface KeyHandle {
    /** Ed25519, or ECDSA with SHA-256 as r and s. */
    byte[] sign(byte[] message);

    /**
     * The raw Diffie-Hellman secret.
     *
     * @param peer an uncompressed point on P-256 that the caller has validated, or an X25519 key
     */
    byte[] agree(byte[] peer);
}
