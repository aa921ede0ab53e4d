package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.channel.PreSharedKeys;
import dev.roost.registry.Rights;
import dev.roost.verifier.Identity;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.concurrent.CompletableFuture;

/** Pre-shared keys for DTLS, of devices and of applications. */
@Controller("/api/v1/pre-shared-keys")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes(MediaType.ALL)
final class PreSharedKeyController {
    private final PreSharedKeys keys;
    private final Rights rights;

    PreSharedKeyController(PreSharedKeys keys, Rights rights) {
        this.keys = keys;
        this.rights = rights;
    }

    @Post("/{identity}")
    CompletableFuture<HttpResponse<JsonNode>> issue(String identity) {
        Identity peer = Inputs.identity(identity);
        if (!rights.admits(peer)) {
            throw new Problem(HttpStatus.NOT_FOUND, "no authorized device or application has the identity " + peer);
        }
        return keys.issue(peer).thenApply(key -> HttpResponse.created(view(peer).put("key", key)));
    }

    @Delete("/{identity}")
    CompletableFuture<JsonNode> withdraw(String identity) {
        Identity peer = Inputs.identity(identity);
        return keys.withdraw(peer).thenApply(found -> {
            if (!found) {
                throw new Problem(HttpStatus.NOT_FOUND, peer + " has no pre-shared key");
            }
            return view(peer);
        });
    }

    private static ObjectNode view(Identity peer) {
        return JsonNodeFactory.instance.objectNode().put("identity", peer.toString());
    }
}
