package dev.roost.app.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.roost.app.testing.TestGateway;
import dev.roost.verifier.Identity;
import java.net.http.HttpResponse;
import java.util.List;

/** One device's command routes. Bodies are JSON with single quotes. */
public record CommandApi(TestGateway gateway, Identity device) {
    public HttpResponse<String> http(String method, String route, String body) {
        return gateway.http(method, "/api/v1/devices/" + device + route, body == null ? null : body.replace('\'', '"'));
    }

    public long send(String name) {
        return post("/commands", "{'name':'" + name + "'}");
    }

    public long post(String route, String body) {
        HttpResponse<String> response = http("POST", route, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
        return TestGateway.parseJson(response.body()).get("id").longValue();
    }

    public JsonNode get(String route) {
        HttpResponse<String> response = http("GET", route, null);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return TestGateway.parseJson(response.body());
    }

    public JsonNode show(long id) {
        return get("/commands/" + id);
    }

    /** Oldest first. */
    public List<String> states() {
        return Lists.reverse(get("/commands?limit=1000").findValuesAsText("state"));
    }
}
