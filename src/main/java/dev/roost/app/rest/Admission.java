package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.registry.Details;
import dev.roost.verifier.Identity;
import java.util.List;

/** The body with which a device or a kit is authorized. */
record Admission(Identity identity, Details details) {
    static Admission read(byte[] body) {
        JsonNode request = Inputs.object(body, List.of("identity", "name", "location"));
        return new Admission(identityIn(request), detailsIn(request));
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
