package dev.roost.broker;

import dev.roost.verifier.Identity;
import java.time.Instant;
import java.util.Optional;

/**
 * Some of one device's readings.
 *
 * @param from the earliest arrival
 * @param to the first arrival that is too late
 */
public record Selection(
        Identity identity, Optional<String> path, Optional<Instant> from, Optional<Instant> to, Order order) {
    /** Which reading comes first. */
    public enum Order {
        OLDEST,
        NEWEST
    }
}
