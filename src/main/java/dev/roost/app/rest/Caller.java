package dev.roost.app.rest;

import dev.roost.app.operations.Role;
import dev.roost.app.operations.Token;
import dev.roost.app.operations.Tokens;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpStatus;
import java.util.Optional;

/** The token with which a request came in. */
record Caller(Token token, Tokens tokens) {
    private static final String ATTRIBUTE = Caller.class.getName();

    /** Empty only on the paths that need no token. */
    static Optional<Caller> find(HttpRequest<?> request) {
        return request.getAttribute(ATTRIBUTE, Caller.class);
    }

    static Caller of(HttpRequest<?> request) {
        return find(request).orElseThrow();
    }

    void attachTo(HttpRequest<?> request) {
        request.setAttribute(ATTRIBUTE, this);
    }

    /** False once the token has been revoked, which a long answer must notice. */
    boolean isWelcome() {
        return tokens.isValid(token);
    }

    void requireAdmin() {
        if (token.role() != Role.ADMIN) {
            throw new Problem(HttpStatus.FORBIDDEN, "this needs an admin token, and " + token.name() + " is read-only");
        }
    }
}
