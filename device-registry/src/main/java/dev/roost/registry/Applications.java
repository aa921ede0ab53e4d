package dev.roost.registry;

import dev.roost.registry.sql.ApplicationTable;
import dev.roost.registry.sql.PendingTable;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The list of applications. It is in memory, and changes there only after the disk has. */
public final class Applications {
    private final Map<Identity, Application> applications = new ConcurrentSkipListMap<>();
    private final List<Consumer<Identity>> listeners = new CopyOnWriteArrayList<>();
    private final Database database;

    public Applications(Database database) {
        this.database = database;
        ApplicationTable.load(database, application -> applications.put(application.identity(), application));
        ApplicationTable.follow(database, this::take);
    }

    public Optional<Application> find(Identity identity) {
        return Optional.ofNullable(applications.get(identity));
    }

    /** In ascending order. */
    public List<Application> all() {
        return List.copyOf(applications.values());
    }

    /** Adds a listener that hears, on the writer's thread, whose rights have changed. */
    public void onChange(Consumer<Identity> listener) {
        listeners.add(listener);
    }

    /** Admits an application, or replaces its name and rights. Completes with true if it is new. */
    public CompletableFuture<Boolean> authorize(Application application) {
        return database.write(sql -> {
            ApplicationTable.save(sql, application);
            PendingTable.remove(sql, application.identity());
            sql.afterCommit(() -> take(application.identity(), Optional.of(application)));
            return !applications.containsKey(application.identity());
        });
    }

    /** Completes with what the application was, if there was one. */
    public CompletableFuture<Optional<Application>> revoke(Identity identity) {
        return database.write(sql -> {
            ApplicationTable.delete(sql, identity);
            sql.afterCommit(() -> take(identity, Optional.empty()));
            return find(identity);
        });
    }

    private void take(Identity identity, Optional<Application> application) {
        applications.compute(identity, (same, old) -> application.orElse(null));
        listeners.forEach(listener -> listener.accept(identity));
    }
}
