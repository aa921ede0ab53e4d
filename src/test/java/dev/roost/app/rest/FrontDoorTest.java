package dev.roost.app.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrontDoorTest extends WithGateway {
    private HttpResponse<String> withoutToken(String path) {
        return gateway.http("GET", path, null, new String[0]);
    }

    @Test
    void theConsoleNeedsNoTokenAndRunsOnlyItsOwnFiles() {
        assertThat(withoutToken("/").headers().firstValue("Location")).hasValue("console/");
        assertThat(withoutToken("/console").headers().firstValue("Location")).hasValue("console/");
        HttpResponse<String> page = withoutToken("/console/sample/");
        assertThat(page.body()).contains("<title>Sample</title>");
        assertThat(page.headers().allValues("Content-Type"))
                .singleElement()
                .asString()
                .startsWith("text/html");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'self'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(page.headers().firstValue("X-Content-Type-Options")).hasValue("nosniff");
        assertThat(withoutToken("/console/sample/app.js")
                        .headers()
                        .firstValue("Content-Type")
                        .orElseThrow())
                .startsWith("text/javascript");
        assertThat(withoutToken("/console/absent.js").statusCode()).isEqualTo(404);
        assertThat(withoutToken("/console/").body())
                .doesNotContain("no such route")
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/console/../api/v1/session",
                "/console/%2e%2e/api/v1/session",
                "/console/..%2flogback.xml",
                "/console//sample/",
                "/consoles",
                "/health/../api/v1/session",
                "/api/v1/session/",
                "/api/v1/session?/console/",
                "/API/v1/session"
            })
    void otherSpellingsStayClosed(String path) {
        assertThat(withoutToken(path).statusCode()).isEqualTo(401);
    }

    @Test
    void theSessionAndTheGatewayDescribeThemselves() {
        assertThat(gateway.http("GET", "/api/v1/session", null).body())
                .isEqualTo("{\"name\":\"admin\",\"role\":\"admin\"}");
        JsonNode about = TestGateway.parseJson(
                gateway.http("GET", "/api/v1/gateway", null).body());
        assertThat(about.at("/identities/Ed25519").asText())
                .isEqualTo(gateway.gateway().ed25519Identity().toString());
        assertThat(about.at("/identities/P-256").asText())
                .isEqualTo(gateway.gateway().p256Identity().toString());
    }

    @Test
    void onlyFilesMayBeLargeAndOnlyWithAToken() {
        String large = " ".repeat(100_000);
        HttpResponse<String> refused = gateway.http("POST", "/api/v1/devices", large);
        assertThat(refused.statusCode()).isEqualTo(413);
        assertThat(refused.body()).contains("at most 65536 bytes");
        assertThat(gateway.http("POST", "/api/v1/devices/import", large).statusCode())
                .isLessThan(500)
                .isNotEqualTo(413);
        assertThat(gateway.http("POST", "/api/v1/devices/import", large, new String[0])
                        .statusCode())
                .isEqualTo(401);
    }

    @Test
    void aChunkedBodyHasTheSameLimit() throws Exception {
        String body = "{\"identity\":\"" + new TestSensor().identity + "\"}";
        assertThat(chunked(body + " ".repeat(60_000)).statusCode()).isEqualTo(201);
        assertThat(chunked(body + " ".repeat(200_000)).body()).contains("at most 65536 bytes");
    }

    private HttpResponse<String> chunked(String body) throws Exception {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create(gateway.httpUri() + "/api/v1/devices"))
                                .header("Authorization", "Bearer " + TestGateway.TOKEN)
                                .POST(HttpRequest.BodyPublishers.ofInputStream(
                                        () -> new ByteArrayInputStream(body.getBytes(UTF_8))))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }
}
