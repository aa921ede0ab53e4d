package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.verifier.Identity;
import io.micronaut.http.HttpResponse;
import io.micronaut.web.router.UriRouteMatch;
import org.jspecify.annotations.Nullable;

/** A change in the audit log's words. Only what the gateway has checked goes there, since a request may hold secrets. */
final class Actions {
    private Actions() {}

    /** The device or kit in the path. */
    static @Nullable String target(UriRouteMatch<?, ?> match) {
        try {
            return Identity.parse(String.valueOf(match.getVariableValues().get("identity")))
                    .toString();
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** The target, with what a successful answer adds to it. */
    static @Nullable String subject(@Nullable String target, HttpResponse<?> response) {
        if (!(response.getBody().orElse(null) instanceof JsonNode answer)) {
            return target;
        }
        if (answer.has("role")) {
            return answer.path("name").asText() + " (" + answer.path("role").asText() + ")";
        }
        if (answer.has("added")) {
            return (answer.path("dryRun").asBoolean() ? "dry run, would be " : "") + answer.path("added")
                    + " added and " + answer.path("updated") + " updated";
        }
        if (answer.has("queuedAt")) {
            String heir = answer.has("address") ? " to " + answer.path("value").asText() : "";
            return target + ", command " + answer.path("id") + " ("
                    + answer.path("name").asText() + heir + ")";
        }
        String shown = answer.path("identity").asText(target);
        return target == null || target.equals(shown) ? shown : target + " by " + shown;
    }
}
