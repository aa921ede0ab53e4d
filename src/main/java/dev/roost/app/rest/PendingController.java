package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.roost.registry.Fleet;
import dev.roost.registry.PendingDevice;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Strangers who wait for an operator. Authorizing one approves it. */
@Controller("/api/v1/pending")
@ExecuteOn(TaskExecutors.BLOCKING)
final class PendingController {
    private static final Pattern LAST_DIGITS = Pattern.compile("[0-9a-f]{6,32}");
    private static final String WARNING =
            "Anyone can make a key whose identity ends in the same digits. Authorize this device only if it appeared when you switched yours on and, where you can, compare the whole identity.";

    private final Fleet fleet;
    private final DeviceViews views;

    PendingController(Fleet fleet, DeviceViews views) {
        this.fleet = fleet;
        this.views = views;
    }

    /** Selects the one pending device whose identity ends in six or more digits, for a person to confirm. It admits nothing. */
    @Get("/match")
    JsonNode match(@QueryValue(defaultValue = "") String digits) {
        String ending = Inputs.digits(digits);
        if (!LAST_DIGITS.matcher(ending).matches()) {
            throw Problem.badRequest("digits are the last 6 to 32 hex digits of an identity, not " + Quote.of(digits));
        }
        List<PendingDevice> matches = fleet.pending().stream()
                .filter(pending -> pending.identity().toString().endsWith(ending))
                .toList();
        if (matches.isEmpty()) {
            throw new Problem(
                    HttpStatus.NOT_FOUND,
                    "no pending device ends in " + ending + "; switch it on, and wait until it has tried to register");
        }
        if (matches.size() > 1) {
            throw new Problem(
                    HttpStatus.CONFLICT,
                    matches.size() + " pending devices end in " + ending
                            + ", so one may be a forgery; use more digits, or the whole identity");
        }
        return views.show(matches.get(0)).put("warning", WARNING);
    }

    /** Takes a device off the pending list, until it tries again. */
    @Delete("/{identity}")
    @Consumes(MediaType.ALL)
    CompletableFuture<JsonNode> dismiss(String identity) {
        Identity device = Inputs.identity(identity);
        return fleet.dismiss(device).thenApply(wasPending -> {
            if (!wasPending) {
                throw new Problem(HttpStatus.NOT_FOUND, device + " is not pending");
            }
            return JsonNodeFactory.instance
                    .objectNode()
                    .put("identity", device.toString())
                    .put("state", "dismissed");
        });
    }
}
