package dev.roost.app.cost;

/** What one protection puts into UDP: for each reading, and for each set-up. */
record Traffic(byte[] reading, Conversation setup) {}
