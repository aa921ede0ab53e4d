package dev.roost.broker.feed;

import dev.roost.broker.StoredReading;

/** A reading and its place in the feed. */
public record Entry(long position, StoredReading reading) {}
