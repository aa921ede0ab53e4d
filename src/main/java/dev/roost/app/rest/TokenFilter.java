package dev.roost.app.rest;

import dev.roost.app.operations.Token;
import dev.roost.app.operations.Tokens;
import io.micronaut.core.annotation.Order;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.server.annotation.PreMatching;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Closes every path but the health check and the pages, so that no spelling of a path can slip past. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(20)
final class TokenFilter {
    private static final String SCHEME = "Bearer ";

    private final Tokens tokens;

    TokenFilter(Tokens tokens) {
        this.tokens = tokens;
    }

    static boolean onlyReads(HttpRequest<?> request) {
        return request.getMethod() == HttpMethod.GET || request.getMethod() == HttpMethod.HEAD;
    }

    private static boolean isOpen(HttpRequest<?> request) {
        String path = request.getPath();
        return onlyReads(request)
                && (path.equals(HealthController.PATH)
                        || ApiDocsController.PATHS.matcher(path).matches()
                        || PagesController.PATHS.matcher(path).matches());
    }

    @RequestFilter
    @PreMatching
    @io.micronaut.core.annotation.Nullable
    @Nullable
    HttpResponse<String> requireToken(HttpRequest<?> request) {
        if (isOpen(request)) {
            return null;
        }
        String header = request.getHeaders().getAuthorization().orElse("");
        boolean bearer = header.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
        Optional<Token> token =
                bearer ? tokens.find(header.substring(SCHEME.length()).strip()) : Optional.empty();
        if (token.isPresent()) {
            new Caller(token.get(), tokens).attachTo(request);
            return null;
        }
        return new Problem(
                        HttpStatus.UNAUTHORIZED,
                        bearer
                                ? "this gateway has no such token; it may have been revoked"
                                : "send a token as 'Authorization: Bearer <token>'")
                .toResponse()
                .header("WWW-Authenticate", "Bearer");
    }
}
