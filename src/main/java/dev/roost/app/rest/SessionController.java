package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.app.operations.Token;
import dev.roost.channel.GatewayKeys;
import dev.roost.channel.edhoc.Party;
import dev.roost.verifier.internal.Base64Url;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.Objects;

/** Who is asking, and whom. */
@Controller("/api/v1")
final class SessionController {
    private final GatewayKeys keys;

    SessionController(GatewayKeys keys) {
        this.keys = keys;
    }

    @Get("/session")
    JsonNode session(HttpRequest<?> request) {
        Token token = Caller.of(request).token();
        return JsonNodeFactory.instance
                .objectNode()
                .put("name", token.name())
                .put("role", token.role().toString());
    }

    @Get("/gateway")
    JsonNode gateway() {
        ObjectNode gateway = JsonNodeFactory.instance
                .objectNode()
                .put(
                        "version",
                        Objects.requireNonNullElse(
                                getClass().getPackage().getImplementationVersion(), "(not packaged)"));
        gateway.putObject("identities")
                .put("Ed25519", keys.ed25519().identity().toString())
                .put("P-256", keys.p256().identity().toString());
        return gateway.put(
                "edhocCredential",
                Base64Url.encode(Party.of(keys.p256()).credential().encoded()));
    }
}
