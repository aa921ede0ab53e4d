package dev.roost.app.rest;

import dev.roost.app.operations.AuditEntry;
import dev.roost.app.operations.AuditLog;
import dev.roost.app.operations.Token;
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

    private record Begun(String token, String action, CompletableFuture<AuditEntry> entry) {}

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
            Token token = Caller.of(request).token();
            request.setAttribute(
                    ENTRY, new Begun(token.name(), action, log.begin(token, action, Actions.target(route))));
        }
    }

    @ResponseFilter
    CompletableFuture<MutableHttpResponse<?>> end(HttpRequest<?> request, MutableHttpResponse<?> response) {
        return request.getAttribute(ENTRY, Begun.class)
                .map(begun -> begun.entry
                        .thenCompose(entry ->
                                log.save(entry.endedWith(response.code(), Actions.subject(entry.subject(), response))))
                        .<MutableHttpResponse<?>>handle((saved, failure) -> {
                            // The action stands either way, so its answer must not be turned into an error.
                            if (failure != null) {
                                LOG.error(
                                        "The audit log has missed: {}, by {}, with {}",
                                        begun.action,
                                        begun.token,
                                        response.code());
                            }
                            return response;
                        }))
                .orElseGet(() -> CompletableFuture.completedFuture(response));
    }
}
