package dev.roost.app.rest;

import dev.roost.store.Database;
import io.micronaut.core.annotation.Order;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.server.annotation.PreMatching;
import java.util.concurrent.CompletableFuture;

/** Makes a request see all that was answered before it was sent, whichever gateway answered. */
@ServerFilter("/api/v1/**")
@Order(10)
final class CatchUpFilter {
    private final Database database;

    CatchUpFilter(Database database) {
        this.database = database;
    }

    /** If the database is away, whatever needs it fails by itself, and the rest is served from memory. */
    @RequestFilter
    @PreMatching
    CompletableFuture<HttpRequest<?>> catchUp(HttpRequest<?> request) {
        return database.catchUp().handle((done, failure) -> request);
    }
}
