package dev.roost.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Has another thread visit one batch of items while the caller makes the next. The visits keep their order. */
final class Relay<T> implements AutoCloseable {
    static final int BATCH = 4096;

    private final Consumer<T> visitor;
    private List<T> batch = new ArrayList<>();
    private CompletableFuture<?> visiting = completedFuture(true);

    Relay(Consumer<T> visitor) {
        this.visitor = visitor;
    }

    void add(T item) {
        batch.add(item);
        if (batch.size() == BATCH) {
            Database.await(visiting);
            List<T> full = batch;
            batch = new ArrayList<>(BATCH);
            visiting = CompletableFuture.runAsync(() -> full.forEach(visitor));
        }
    }

    /** Returns when every item has been visited, or throws what a visit threw. */
    void finish() {
        Database.await(visiting);
        batch.forEach(visitor);
    }

    /** No visit goes on after this, also if the caller has failed. */
    @Override
    public void close() {
        visiting.handle((done, failure) -> true).join();
    }
}
