package dev.roost.app.serve;

import dev.roost.store.Database;
import java.time.Clock;
import java.util.List;

/** What brings stored readings to applications, and removes old ones. */
final class DataServices implements AutoCloseable {
    @SuppressWarnings("unused")
    DataServices(DataSettings settings, Core core, Database database, Clock clock) {}

    /** What the REST API's controllers are given. */
    List<Object> services() {
        return List.of();
    }

    @Override
    public void close() {}
}
