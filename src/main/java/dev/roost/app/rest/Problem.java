package dev.roost.app.rest;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;

/** Ends a request with an RFC 9457 problem document. The message is its {@code detail}. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final HttpStatus status;

    Problem(HttpStatus status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    static Problem badRequest(String detail) {
        return new Problem(HttpStatus.BAD_REQUEST, detail);
    }

    MutableHttpResponse<String> toResponse() {
        return fill(io.micronaut.http.HttpResponse.status(status), String.valueOf(getMessage()));
    }

    static MutableHttpResponse<String> fill(MutableHttpResponse<?> response, String detail) {
        ObjectNode document = JsonNodeFactory.instance
                .objectNode()
                .put("type", "about:blank")
                .put("title", response.reason())
                .put("status", response.code())
                .put("detail", detail);
        return response.contentType(MediaType.APPLICATION_JSON_PROBLEM).body(document.toString());
    }
}
