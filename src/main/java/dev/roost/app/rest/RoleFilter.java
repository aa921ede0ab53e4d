package dev.roost.app.rest;

import io.micronaut.core.annotation.Order;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;

/** Keeps every change to admins. It comes after the audit log's filter, so that an attempt is noted too. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(50)
final class RoleFilter {
    @RequestFilter
    void requireAdminForChanges(HttpRequest<?> request) {
        if (!TokenFilter.onlyReads(request)) {
            Caller.of(request).requireAdmin();
        }
    }
}
