package dev.roost.registry;

import dev.roost.verifier.Reason;
import java.time.Instant;

/** The last refusal of a message in a device's name. Anyone can send such a message, so this is only a hint. */
public record RecentRefusal(Reason reason, String explanation, Instant at) {}
