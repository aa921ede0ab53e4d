package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.roost.registry.Fleet;
import dev.roost.verifier.Identity;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Patch;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One device at a time. */
@Controller("/api/v1/devices")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes(MediaType.ALL)
final class DeviceController {
    private final Fleet fleet;
    private final DeviceViews views;

    DeviceController(Fleet fleet, DeviceViews views) {
        this.fleet = fleet;
        this.views = views;
    }

    /** Authorizes a device, also a pending or revoked one. Fields left out are kept. */
    @Post
    CompletableFuture<HttpResponse<JsonNode>> authorize(@Body byte[] body, HttpRequest<?> request) {
        Admission admission = Admission.read(body);
        Identity identity = admission.identity();
        Admission.requireMayLift(request, views.isRevoked(identity));
        return fleet.authorize(identity, admission.details()).thenApply(isNew -> {
            JsonNode device = views.require(identity);
            return isNew
                    ? HttpResponse.created(device, URI.create("/api/v1/devices/" + identity))
                    : HttpResponse.ok(device);
        });
    }

    /** Shows a device. */
    @Get("/{identity}")
    JsonNode show(String identity) {
        return views.require(Inputs.identity(identity));
    }

    /** Renames or relocates a device, and leaves its state. An empty string clears a field. */
    @Patch("/{identity}")
    CompletableFuture<JsonNode> describe(String identity, @Body byte[] body) {
        Identity device = Inputs.identity(identity);
        JsonNode change = Inputs.object(body, List.of("name", "location", "signaturesRequired"));
        return fleet.describe(device, Admission.detailsIn(change), Inputs.flag(change, "signaturesRequired"))
                .thenApply(admitted -> {
                    JsonNode view = views.require(device);
                    if (!admitted) {
                        throw new Problem(
                                HttpStatus.CONFLICT, "a pending device can be changed only once it is authorized");
                    }
                    return view;
                });
    }

    /** Revokes a device. Its history stays. */
    @Post("/{identity}/revoke")
    CompletableFuture<JsonNode> revoke(String identity) {
        Identity device = Inputs.identity(identity);
        return fleet.revoke(device).thenApply(known -> views.require(device));
    }

    /** Authorizes a new identity with this device's name and location, revokes this one, and shows the new one. */
    @Post("/{identity}/replace")
    JsonNode replace(String identity, @Body byte[] body) {
        Identity old = Inputs.identity(identity);
        Identity successor = Admission.identityIn(Inputs.object(body, List.of("identity")));
        if (successor.equals(old)) {
            throw Problem.badRequest("a device cannot replace itself");
        }
        if (!fleet.replace(old, successor)) {
            throw DeviceViews.unknown(old);
        }
        return views.require(successor);
    }

    /** Deletes a device with its readings and commands. Its counter stays, so that nothing recorded works again. */
    @Delete("/{identity}")
    CompletableFuture<JsonNode> delete(String identity) {
        Identity device = Inputs.identity(identity);
        return fleet.delete(device).thenApply(known -> {
            if (!known) {
                throw DeviceViews.unknown(device);
            }
            return JsonNodeFactory.instance
                    .objectNode()
                    .put("identity", device.toString())
                    .put("state", "deleted");
        });
    }
}
