package dev.roost.app.rest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;

/** The OpenAPI document: openapi.yaml, completed with the answers that the filters give on every route. */
@Singleton
final class ApiDocument {
    private final JsonNode document;

    ApiDocument() throws IOException {
        try (InputStream source = requireNonNull(ApiDocument.class.getResourceAsStream("/openapi.yaml"))) {
            document = new YAMLMapper().readTree(source);
        }
        document.get("paths")
                .forEach(path -> path.forEachEntry((method, member) -> {
                    if (member instanceof ObjectNode operation) {
                        complete(method, operation);
                    }
                }));
    }

    private static void complete(String method, ObjectNode operation) {
        if (!method.equals("get")) {
            operation.put("x-role", "admin");
        }
        if (!operation.has("security")) {
            refer(operation, "401", "Unauthorized");
        }
        if (operation.has("x-role")) {
            refer(operation, "403", "Forbidden");
        }
        if (operation.has("requestBody")) {
            refer(operation, "413", "TooLarge");
        }
        refer(operation, "default", "Problem");
    }

    private static void refer(ObjectNode operation, String status, String response) {
        operation.withObjectProperty("responses").putObject(status).put("$ref", "#/components/responses/" + response);
    }

    JsonNode json() {
        return document;
    }

    /** What a route does, in a few words. */
    String summary(String method, String template) {
        return document.get("paths")
                .path(template)
                .path(method.toLowerCase(Locale.ROOT))
                .path("summary")
                .asText(method + " " + template);
    }
}
