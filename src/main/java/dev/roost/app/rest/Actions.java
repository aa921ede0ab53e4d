package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.verifier.Identity;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.web.router.UriRouteMatch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change in the audit log's words. Only what the gateway has checked goes there, since a request may hold secrets. */
final class Actions {
    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("POST /api/v1/devices", "Authorize a device"),
            Map.entry("POST /api/v1/devices/import", "Import devices"),
            Map.entry("PATCH /api/v1/devices/{identity}", "Rename or relocate a device"),
            Map.entry("DELETE /api/v1/devices/{identity}", "Delete a device"),
            Map.entry("POST /api/v1/devices/{identity}/revoke", "Revoke a device"),
            Map.entry("POST /api/v1/devices/{identity}/replace", "Replace a device"),
            Map.entry("POST /api/v1/devices/{identity}/commands", "Queue a command"),
            Map.entry("DELETE /api/v1/devices/{identity}/commands/{id}", "Cancel a command"),
            Map.entry("POST /api/v1/devices/{identity}/handover", "Hand a device over"),
            Map.entry("DELETE /api/v1/pending/{identity}", "Dismiss a pending device"),
            Map.entry("POST /api/v1/kits", "Authorize a kit"),
            Map.entry("POST /api/v1/kits/{identity}/revoke", "Revoke a kit"),
            Map.entry("POST /api/v1/tokens", "Make a token"),
            Map.entry("DELETE /api/v1/tokens/{name}", "Revoke a token"),
            Map.entry("POST /api/v1/backup", "Take a backup"));

    private Actions() {}

    static String name(HttpRequest<?> request, UriRouteMatch<?, ?> match) {
        String route = request.getMethodName() + " " + match.getRouteInfo().getUriMatchTemplate();
        return NAMES.getOrDefault(route, route);
    }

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
