package dev.roost.channel.edhoc;

/** The kinds of key that the two suites use. */
public enum KeyKind {
    ED25519,
    X25519,
    P256
}
