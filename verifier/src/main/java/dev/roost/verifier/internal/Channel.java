package dev.roost.verifier.internal;

import dev.roost.verifier.Identity;

/** The authenticated channel over which a message came, and who is at its other end. */
public record Channel(Protection protection, Identity peer) {}
