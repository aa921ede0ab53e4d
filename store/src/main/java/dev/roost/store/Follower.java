package dev.roost.store;

import java.util.List;

/** Brings memory up to what other gateways have stored. It runs on the writer's thread, and may run twice. */
public interface Follower {
    /** Reads the present state of the subjects that have changed. */
    void reload(Sql sql, List<byte[]> subjects);
}
