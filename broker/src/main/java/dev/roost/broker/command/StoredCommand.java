package dev.roost.broker.command;

import dev.roost.verifier.internal.Instruction;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A command and what became of it.
 *
 * @param queuedAfter the device's sequence number when it was queued
 * @param result the device's text, or the gateway's if the device will never report on it
 */
public record StoredCommand(
        long number,
        Instruction instruction,
        CommandState state,
        long queuedAfter,
        Instant queuedAt,
        Instant expiresAt,
        Optional<Instant> deliveredAt,
        Optional<Instant> finishedAt,
        Optional<String> result) {
    static StoredCommand queued(long number, Instruction instruction, long after, Instant now, Duration lifetime) {
        return new StoredCommand(
                number,
                instruction,
                CommandState.QUEUED,
                after,
                now,
                now.plusMillis(lifetime.toMillis()),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    boolean isLate(Instant now) {
        return !now.isBefore(expiresAt);
    }

    /** Shows an expiry that has not been written yet. */
    StoredCommand asOf(Instant now) {
        return state == CommandState.QUEUED && isLate(now) ? finished(CommandState.EXPIRED, expiresAt, "") : this;
    }

    StoredCommand delivered(Instant now) {
        return new StoredCommand(
                number,
                instruction,
                CommandState.DELIVERED,
                queuedAfter,
                queuedAt,
                expiresAt,
                Optional.of(deliveredAt.orElse(now)),
                Optional.empty(),
                Optional.empty());
    }

    StoredCommand finished(CommandState end, Instant at, String text) {
        return new StoredCommand(
                number,
                instruction,
                end,
                queuedAfter,
                queuedAt,
                expiresAt,
                deliveredAt,
                Optional.of(at),
                Optional.of(text).filter(given -> !given.isEmpty()));
    }
}
