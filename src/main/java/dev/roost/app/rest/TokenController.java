package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.app.operations.Role;
import dev.roost.app.operations.Token;
import dev.roost.app.operations.Tokens;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpRequest;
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

/** Named tokens. */
@Controller("/api/v1/tokens")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes(MediaType.ALL)
final class TokenController {
    private final Tokens tokens;

    TokenController(Tokens tokens) {
        this.tokens = tokens;
    }

    @Get
    JsonNode list(HttpRequest<?> request) {
        Caller.of(request).requireAdmin();
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        page.putArray("items")
                .addAll(tokens.list().stream().map(TokenController::view).toList());
        return page;
    }

    @Post
    HttpResponse<JsonNode> create(@Body byte[] body) {
        JsonNode request = Inputs.object(body, List.of("name", "role"));
        String name = Inputs.text(request, "name");
        String role = Inputs.text(request, "role");
        if (name == null || role == null) {
            throw Problem.badRequest("the body needs a name, and a role: admin or read-only");
        }
        try {
            Tokens.Issued issued = tokens.create(name, Role.parse(role));
            return HttpResponse.created(view(issued.token()).put("token", issued.secret()));
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest(String.valueOf(e.getMessage()));
        } catch (Tokens.Conflict e) {
            throw conflict(e);
        }
    }

    @Delete("/{name}")
    JsonNode revoke(String name) {
        try {
            return view(tokens.revoke(name)
                    .orElseThrow(() -> new Problem(HttpStatus.NOT_FOUND, "no token is named " + Quote.of(name))));
        } catch (Tokens.Conflict e) {
            throw conflict(e);
        }
    }

    private static Problem conflict(Tokens.Conflict cause) {
        return new Problem(HttpStatus.CONFLICT, String.valueOf(cause.getMessage()));
    }

    private static ObjectNode view(Token token) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("name", token.name())
                .put("role", token.role().toString())
                .put("createdAt", token.createdAt().toString());
    }
}
