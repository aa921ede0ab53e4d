package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.registry.DeviceState;
import dev.roost.registry.Kit;
import dev.roost.registry.Kits;
import dev.roost.verifier.Identity;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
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
import java.util.List;
import java.util.Optional;

/** Boxes of devices that one scan admits. */
@Controller("/api/v1/kits")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes(MediaType.ALL)
final class KitController {
    private final Kits kits;

    KitController(Kits kits) {
        this.kits = kits;
    }

    /** Authorizes a kit, also a revoked one. Members without a location of their own take the kit's. */
    @Post
    HttpResponse<JsonNode> authorize(@Body byte[] body, HttpRequest<?> request) {
        Admission admission = Admission.read(body);
        Admission.requireMayLift(
                request, kits.find(admission.identity()).filter(Kit::revoked).isPresent());
        boolean isNew = kits.authorize(admission.identity(), admission.details());
        JsonNode kit = require(admission.identity());
        return isNew
                ? HttpResponse.created(kit, URI.create("/api/v1/kits/" + admission.identity()))
                : HttpResponse.ok(kit);
    }

    /** Lists kits by identity. */
    @Get
    JsonNode list(@QueryValue(defaultValue = "") String limit, @QueryValue(defaultValue = "") String after) {
        int size = Inputs.limit(limit);
        List<Kit> found =
                kits.list(Optional.of(after).filter(text -> !text.isEmpty()).map(Inputs::identity), size + 1);
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        page.putArray("items").addAll(found.stream().limit(size).map(this::view).toList());
        return page.put(
                "next", found.size() > size ? found.get(size - 1).identity().toString() : null);
    }

    /** Shows a kit, with its members once the first of them has registered. */
    @Get("/{identity}")
    JsonNode show(String identity) {
        return require(Inputs.identity(identity));
    }

    /** Revokes a kit and its members, registered or not. */
    @Post("/{identity}/revoke")
    JsonNode revoke(String identity) {
        Identity kit = Inputs.identity(identity);
        kits.revoke(kit);
        return require(kit);
    }

    private JsonNode require(Identity identity) {
        return view(kits.find(identity)
                .orElseThrow(() -> new Problem(HttpStatus.NOT_FOUND, "no kit has the identity " + identity)));
    }

    private JsonNode view(Kit kit) {
        ObjectNode view = JsonNodeFactory.instance
                .objectNode()
                .put("identity", kit.identity().toString())
                .put("state", (kit.revoked() ? DeviceState.REVOKED : DeviceState.AUTHORIZED).toString())
                .put("name", kit.details().name())
                .put("location", kit.details().location());
        ArrayNode members = view.putArray("members");
        kits.members(kit.identity()).forEach(member -> members.add(member.toString()));
        return view;
    }
}
