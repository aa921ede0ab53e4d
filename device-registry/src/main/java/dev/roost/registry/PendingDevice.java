package dev.roost.registry;

import dev.roost.verifier.Identity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A stranger whose registration was validly signed. */
public record PendingDevice(
        Identity identity, String curve, @Nullable Identity kit, Instant lastSeenAt) {}
