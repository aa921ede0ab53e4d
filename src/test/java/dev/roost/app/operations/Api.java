package dev.roost.app.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.roost.app.testing.TestGateway;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The REST API as one token sees it. */
record Api(TestGateway gateway, String token) {
    Api(TestGateway gateway) {
        this(gateway, TestGateway.TOKEN);
    }

    HttpResponse<String> send(String method, String route, String body) {
        return gateway.http(method, "/api/v1" + route, body, "Authorization", "Bearer " + token);
    }

    int status(String method, String route) {
        return send(method, route, null).statusCode();
    }

    JsonNode get(String route) {
        HttpResponse<String> response = send("GET", route, null);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return TestGateway.parseJson(response.body());
    }

    HttpResponse<String> tryToMake(String name, String role) {
        return send(
                "POST",
                "/tokens",
                JsonNodeFactory.instance
                        .objectNode()
                        .put("name", name)
                        .put("role", role)
                        .toString());
    }

    Api make(String name, String role) {
        HttpResponse<String> response = tryToMake(name, role);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
        return new Api(
                gateway, TestGateway.parseJson(response.body()).get("token").asText());
    }

    /** The named members of each item, joined by bars. */
    List<String> rows(String route, String... members) {
        return get(route)
                .get("items")
                .valueStream()
                .map(item -> Arrays.stream(members)
                        .map(member -> item.get(member).asText())
                        .collect(Collectors.joining("|")))
                .toList();
    }
}
