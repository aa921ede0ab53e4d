package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.registry.Details;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.DeviceState;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.net.URI;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Authorizes, lists, shows and revokes devices. */
@Controller("/api/v1/devices")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes(MediaType.ALL)
final class DeviceController {
    private static final List<String> MEMBERS = List.of("identity", "name", "location");

    private final DeviceRegistry registry;
    private final DeviceViews views;

    DeviceController(DeviceRegistry registry, DeviceViews views) {
        this.registry = registry;
        this.views = views;
    }

    @Post
    CompletableFuture<HttpResponse<JsonNode>> authorize(@Body byte[] body) {
        JsonNode request = Inputs.object(body, MEMBERS);
        String identityText = Inputs.text(request, "identity");
        if (identityText == null) {
            throw Problem.badRequest("the body needs an identity");
        }
        Identity identity = Inputs.identity(identityText);
        return registry.authorize(identity, details(request)).thenApply(isNew -> {
            JsonNode device = views.require(identity);
            return isNew
                    ? HttpResponse.created(device, URI.create("/api/v1/devices/" + identity))
                    : HttpResponse.ok(device);
        });
    }

    @Get
    JsonNode list(
            @QueryValue(defaultValue = "") String state,
            @QueryValue(defaultValue = "") String limit,
            @QueryValue(defaultValue = "") String after) {
        int size = Inputs.limit(limit);
        List<Identity> found = registry.list(
                states(state),
                Optional.of(after).filter(text -> !text.isEmpty()).map(Inputs::identity),
                size + 1);
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        ArrayNode items = page.putArray("items");
        found.stream().limit(size).forEach(identity -> views.find(identity).ifPresent(items::add));
        return page.put("next", found.size() > size ? found.get(size - 1).toString() : null);
    }

    @Get("/{identity}")
    JsonNode show(String identity) {
        return views.require(Inputs.identity(identity));
    }

    @Post("/{identity}/revoke")
    CompletableFuture<JsonNode> revoke(String identity) {
        Identity revoked = Inputs.identity(identity);
        views.require(revoked);
        return registry.revoke(revoked).thenApply(known -> views.require(revoked));
    }

    private static Details details(JsonNode request) {
        try {
            return new Details(Inputs.text(request, "name"), Inputs.text(request, "location"));
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest(String.valueOf(e.getMessage()));
        }
    }

    private static Set<DeviceState> states(String name) {
        Set<DeviceState> states = EnumSet.allOf(DeviceState.class);
        states.removeIf(state -> !name.isEmpty() && !state.toString().equalsIgnoreCase(name));
        if (states.isEmpty()) {
            throw Problem.badRequest("state is pending, authorized, active or revoked, not " + Quote.of(name));
        }
        return states;
    }
}
