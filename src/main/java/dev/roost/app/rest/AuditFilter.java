package dev.roost.app.rest;

import dev.roost.app.operations.AuditEntry;
import dev.roost.app.operations.AuditLog;
import io.micronaut.core.annotation.Order;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ResponseFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.web.router.RouteAttributes;
import io.micronaut.web.router.UriRouteMatch;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes every change to the audit log before it is answered. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(40)
final class AuditFilter {
    private static final Logger LOG = LoggerFactory.getLogger(AuditFilter.class);
    private static final String ENTRY = AuditEntry.class.getName();

    private final AuditLog log;
    private final ApiDocument api;

    AuditFilter(AuditLog log, ApiDocument api) {
        this.api = api;
        this.log = log;
    }

    @RequestFilter
    void begin(HttpRequest<?> request) {
        if (!TokenFilter.onlyReads(request)
                && RouteAttributes.getRouteMatch(request).orElse(null) instanceof UriRouteMatch<?, ?> route) {
            String action = api.summary(
                    request.getMethodName(),
                    route.getRouteInfo().getUriMatchTemplate().toString());
            request.setAttribute(ENTRY, log.begin(Caller.of(request).token(), action, Actions.target(route)));
        }
    }

    @ResponseFilter
    CompletableFuture<MutableHttpResponse<?>> end(HttpRequest<?> request, MutableHttpResponse<?> response) {
        return request.getAttribute(ENTRY, AuditEntry.class)
                .map(entry -> log.save(entry.endedWith(response.code(), Actions.subject(entry.subject(), response)))
                        .<MutableHttpResponse<?>>handle((saved, failure) -> {
                            // The action stands either way, so its answer must not be turned into an error.
                            if (failure != null) {
                                LOG.error(
                                        "The audit log has missed {}",
                                        entry.endedWith(response.code(), entry.subject()));
                            }
                            return response;
                        }))
                .orElseGet(() -> CompletableFuture.completedFuture(response));
    }
}
