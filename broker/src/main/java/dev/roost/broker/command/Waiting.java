package dev.roost.broker.command;

import java.time.Instant;

/**
 * All that memory holds of a device's unfinished commands, so that a reading costs no query.
 *
 * @param after only messages with a higher number learn of them
 * @param until when the last of them expires
 */
record Waiting(long after, Instant until) {
    /** A delivered command waits for its receipt however late it is. */
    static Waiting of(StoredCommand command) {
        return new Waiting(
                command.queuedAfter(), command.state() == CommandState.DELIVERED ? Instant.MAX : command.expiresAt());
    }

    Waiting and(Waiting other) {
        return new Waiting(Math.min(after, other.after), until.isAfter(other.until) ? until : other.until);
    }

    boolean concerns(long sequence, Instant now) {
        return sequence > after && now.isBefore(until);
    }
}
