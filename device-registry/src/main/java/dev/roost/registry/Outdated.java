package dev.roost.registry;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Another gateway has changed what a turn had seen, before the turn could write. {@link Turns} runs it again. */
public final class Outdated extends RuntimeException {
    private static final long serialVersionUID = 1;

    Outdated() {
        super("another gateway came first", null, false, false);
    }

    /** For a write that gives nothing if it finds its turn outdated. */
    public static <T> CompletableFuture<T> ifEmpty(CompletableFuture<Optional<T>> write) {
        return write.thenApply(result -> result.orElseThrow(Outdated::new));
    }
}
