package dev.roost.app.rest;

import io.micronaut.core.annotation.Order;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.ResponseFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.server.annotation.PreMatching;

/** Tells browsers to run only the gateway's own files, to frame nothing, and to keep no data. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(0)
final class BrowserRules {
    private static final String POLICY = "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; "
            + "base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

    /** Micronaut runs one set of filters for answers given before a route is chosen, and another after. */
    @ResponseFilter
    @PreMatching
    void addEarly(MutableHttpResponse<?> response) {
        add(response);
    }

    @ResponseFilter
    void add(MutableHttpResponse<?> response) {
        addUnlessSet(response, "Content-Security-Policy", POLICY);
        addUnlessSet(response, "X-Content-Type-Options", "nosniff");
        addUnlessSet(response, "X-Frame-Options", "DENY");
        addUnlessSet(response, "Referrer-Policy", "no-referrer");
        addUnlessSet(response, "Cache-Control", "no-store");
    }

    private static void addUnlessSet(MutableHttpResponse<?> response, String name, String value) {
        if (!response.getHeaders().contains(name)) {
            response.header(name, value);
        }
    }
}
