package dev.roost.radio.handshake;

import dev.roost.verifier.Identity;

/** The outcome of a handshake. The key is secret. */
public record Agreement(Identity peer, Suite suite, int shortAddress, byte[] key) {}
