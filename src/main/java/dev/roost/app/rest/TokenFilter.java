package dev.roost.app.rest;

import io.micronaut.core.annotation.Order;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.server.annotation.PreMatching;
import org.jspecify.annotations.Nullable;

/** Closes every path but the health check and the pages, so that no spelling of a path can slip past. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(20)
final class TokenFilter {
    private static final String SCHEME = "Bearer ";

    private final AdminToken token;

    TokenFilter(AdminToken token) {
        this.token = token;
    }

    private static boolean isOpen(HttpRequest<?> request) {
        String path = request.getPath();
        return (request.getMethod() == HttpMethod.GET || request.getMethod() == HttpMethod.HEAD)
                && (path.equals(HealthController.PATH)
                        || PagesController.PATHS.matcher(path).matches());
    }

    @RequestFilter
    @PreMatching
    @io.micronaut.core.annotation.Nullable
    @Nullable
    HttpResponse<String> requireToken(HttpRequest<?> request) {
        String header = request.getHeaders().getAuthorization().orElse("");
        boolean bearer = header.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
        if (isOpen(request)
                || (bearer && token.matches(header.substring(SCHEME.length()).strip()))) {
            return null;
        }
        return new Problem(
                        HttpStatus.UNAUTHORIZED,
                        bearer
                                ? "that is not the admin token"
                                : "send the admin token as 'Authorization: Bearer <token>'")
                .toResponse()
                .header("WWW-Authenticate", "Bearer");
    }
}
