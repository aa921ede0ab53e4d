package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.registry.Application;
import dev.roost.registry.Applications;
import dev.roost.registry.Details;
import dev.roost.verifier.Identity;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The programs that may use the authenticated channels. */
@Controller("/api/v1/applications")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes(MediaType.ALL)
final class ApplicationController {
    private final Applications applications;
    private final DeviceViews devices;

    ApplicationController(Applications applications, DeviceViews devices) {
        this.applications = applications;
        this.devices = devices;
    }

    @Get
    JsonNode list() {
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        page.putArray("items")
                .addAll(applications.all().stream()
                        .map(ApplicationController::view)
                        .toList());
        return page;
    }

    /** Fields left out are kept. A new application may read, and may not own. */
    @Post
    CompletableFuture<HttpResponse<JsonNode>> authorize(@Body byte[] body) {
        JsonNode given = Inputs.object(body, List.of("identity", "name", "read", "own"));
        Identity identity = Admission.identityIn(given);
        if (devices.isRevoked(identity)) {
            throw new Problem(
                    HttpStatus.CONFLICT, identity + " is a revoked device; an application needs a key of its own");
        }
        Application before = applications.find(identity).orElse(new Application(identity, null, true, false));
        Application after = new Application(
                identity,
                new Details(before.name(), null)
                        .changedBy(Admission.detailsIn(given))
                        .name(),
                Inputs.flag(given, "read").orElse(before.mayRead()),
                Inputs.flag(given, "own").orElse(before.mayOwn()));
        return applications
                .authorize(after)
                .thenApply(isNew -> isNew ? HttpResponse.created(view(after)) : HttpResponse.ok(view(after)));
    }

    @Delete("/{identity}")
    CompletableFuture<JsonNode> revoke(String identity) {
        Identity application = Inputs.identity(identity);
        return applications
                .revoke(application)
                .thenApply(revoked -> view(revoked.orElseThrow(
                        () -> new Problem(HttpStatus.NOT_FOUND, "no application has the identity " + application))));
    }

    private static ObjectNode view(Application application) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("identity", application.identity().toString())
                .put("name", application.name())
                .put("read", application.mayRead())
                .put("own", application.mayOwn());
    }
}
