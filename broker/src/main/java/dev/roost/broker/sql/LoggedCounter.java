package dev.roost.broker.sql;

import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;

/** What a row of the log says about its device. The time is in milliseconds since 1970. */
public record LoggedCounter(long position, Identity identity, String path, Counter counter, long acceptedAt) {}
