package dev.roost.registry;

import dev.roost.verifier.Identity;
import java.time.Instant;

/** A stranger whose registration was validly signed. */
public record PendingDevice(Identity identity, String curve, Instant lastSeenAt) {}
