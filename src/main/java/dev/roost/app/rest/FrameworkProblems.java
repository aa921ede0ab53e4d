package dev.roost.app.rest;

import io.micronaut.context.annotation.Primary;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.server.exceptions.response.ErrorContext;
import io.micronaut.http.server.exceptions.response.ErrorResponseProcessor;
import io.micronaut.web.router.exceptions.UnsatisfiedBodyRouteException;
import jakarta.inject.Singleton;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the errors that Micronaut finds by itself into problem documents. */
@Singleton
@Primary
final class FrameworkProblems implements ErrorResponseProcessor<String> {
    private static final Logger LOG = LoggerFactory.getLogger(FrameworkProblems.class);

    @Override
    public MutableHttpResponse<String> processResponse(ErrorContext context, MutableHttpResponse<?> response) {
        if (response.status() == HttpStatus.INTERNAL_SERVER_ERROR) {
            LOG.error("An HTTP request failed", context.getRootCause().orElse(null));
        }
        if (context.getRootCause().orElse(null) instanceof UnsatisfiedBodyRouteException) {
            return Problem.fill(response, "this route needs a body, and the request's is empty");
        }
        return Problem.fill(
                response,
                switch (response.status()) {
                    case NOT_FOUND -> "there is no such route";
                    case REQUEST_ENTITY_TOO_LARGE ->
                        BodyLimits.describe(context.getRequest())
                                + ", and a request line and its headers a few thousand";
                    case INTERNAL_SERVER_ERROR -> "the gateway's log has the cause";
                    default ->
                        context.getErrors().isEmpty()
                                ? response.reason()
                                : context.getErrors().get(0).getMessage();
                });
    }
}
