package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.registry.Details;
import dev.roost.verifier.Identity;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpStatus;
import java.util.List;

/** The body with which a device or a kit is authorized. */
record Admission(Identity identity, Details details) {
    static Admission read(byte[] body) {
        JsonNode request = Inputs.object(body, List.of("identity", "name", "location"));
        return new Admission(identityIn(request), detailsIn(request));
    }

    /** A scanner sends keepRevoked, so that a label from the wrong shelf does not quietly undo a revocation. */
    static void requireMayLift(HttpRequest<?> request, boolean revoked) {
        if (Inputs.onlySwitch(request, "keepRevoked") && revoked) {
            throw new Problem(HttpStatus.CONFLICT, "it is revoked, and a scan does not lift that");
        }
    }

    static Identity identityIn(JsonNode request) {
        String text = Inputs.text(request, "identity");
        if (text == null) {
            throw Problem.badRequest("the body needs an identity");
        }
        return Inputs.identity(text);
    }

    static Details detailsIn(JsonNode request) {
        try {
            return new Details(Inputs.text(request, "name"), Inputs.text(request, "location"));
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest(String.valueOf(e.getMessage()));
        }
    }
}
