package dev.roost.app.rest;

import dev.roost.store.StoreException;
import dev.roost.verifier.Refusal;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Error;

/** Turns Roost's own exceptions into problem documents. */
@Controller
final class Failures {
    @Error(global = true)
    HttpResponse<String> problem(HttpRequest<?> request, Problem problem) {
        return problem.toResponse();
    }

    @Error(global = true)
    HttpResponse<String> cannotStore(HttpRequest<?> request, StoreException failure) {
        return unavailable(String.valueOf(failure.getMessage()));
    }

    @Error(global = true)
    HttpResponse<String> overloaded(HttpRequest<?> request, Refusal refusal) {
        return unavailable(refusal.explanation());
    }

    private static HttpResponse<String> unavailable(String detail) {
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, detail).toResponse().header("Retry-After", "2");
    }
}
