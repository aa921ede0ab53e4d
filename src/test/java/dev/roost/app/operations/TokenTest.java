package dev.roost.app.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenTest extends WithGateway {
    private Api admin() {
        return new Api(gateway);
    }

    @Test
    void aTokenWorksAcrossRestartsUntilItIsRevokedAndItsSecretIsKeptNowhere() throws IOException {
        Api made = admin().make(" Zoë's laptop v1.2 ", "admin");
        gateway.restart();

        assertThat(made.get("/session").toString()).isEqualTo("{\"name\":\"Zoë's laptop v1.2\",\"role\":\"admin\"}");
        assertThat(made.rows("/tokens", "name", "role")).contains("Zoë's laptop v1.2|admin");
        assertThat(made.status("DELETE", "/tokens/" + made.token())).isEqualTo(404);
        assertThat(made.get("/tokens").toString() + made.get("/audit"))
                .doesNotContain(made.token().substring(0, 20));

        assertThat(admin().status("DELETE", "/tokens/zo%C3%AB's%20laptop%20v1.2"))
                .isEqualTo(200);
        assertThat(made.status("GET", "/session")).isEqualTo(401);
        gateway.stop();
        assertThat(Files.readString(gateway.data().resolve("roost.db"), StandardCharsets.ISO_8859_1))
                .contains("laptop v1.2")
                .doesNotContain(made.token().substring(6, 26));
        gateway.start();
        assertThat(made.status("GET", "/session")).isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource({
        "'', admin, 400, name",
        "a/b, admin, 400, name",
        "=1, admin, 400, name",
        "ok, root, 400, role is",
        "Admin, admin, 409, already"
    })
    void aBadNameOrRoleIsExplained(String name, String role, int status, String cause) {
        HttpResponse<String> response = admin().tryToMake(name, role);
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).contains(cause);
    }

    @Test
    void namesAreUniqueTokensAreBoundedAndTheGatewaysOwnStays(@TempDir Path folder) throws Tokens.Conflict {
        try (Database database = Database.sqlite(folder.resolve("db"), false)) {
            Tokens tokens = new Tokens(Tokens.hash("own"), database, Clock.systemUTC());
            for (int i = 0; i < Tokens.MOST; i++) {
                tokens.create("t" + i, Role.READ_ONLY);
            }
            assertThatThrownBy(() -> tokens.create("T7", Role.ADMIN)).hasMessageContaining("named T7");
            assertThatThrownBy(() -> tokens.create("more", Role.ADMIN)).hasMessageContaining("1000 tokens");
            assertThatThrownBy(() -> tokens.revoke("admin")).hasMessageContaining("ROOST_ADMIN_TOKEN");
        }
    }

    @Test
    void revokingATokenEndsItsFeedAndNoOther() throws Exception {
        try (BufferedReader revoked = feed(admin().make("leaving", "read-only"));
                BufferedReader kept = feed(admin().make("staying", "read-only"))) {
            assertThat(admin().status("DELETE", "/tokens/leaving")).isEqualTo(200);
            gateway.publish(gateway.enroll(), 21.5);

            assertThat(kept.lines()
                            .filter(line -> line.startsWith("data:"))
                            .findFirst()
                            .orElseThrow())
                    .contains("21.5");
            assertThatThrownBy(() -> revoked.lines().anyMatch(line -> line.startsWith("data:")))
                    .isInstanceOf(UncheckedIOException.class);
        }
    }

    private BufferedReader feed(Api api) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(gateway.httpUri() + "/api/v1/feed"))
                .header("Authorization", "Bearer " + api.token())
                .build();
        HttpResponse<InputStream> response =
                HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofInputStream());
        assertThat(response.statusCode()).isEqualTo(200);
        return new BufferedReader(new InputStreamReader(response.body(), UTF_8));
    }

    @Test
    void theAuditLogSaysWhoDidWhatNewestFirstAndOutlivesARestart() {
        Identity old = gateway.enroll().identity;
        Identity next = new TestSensor().identity;
        Api viewer = admin().make("viewer", "read-only");
        Api installer = admin().make("installer", "admin");
        assertThat(viewer.status("POST", "/devices/" + old + "/revoke")).isEqualTo(403);
        String command = TestGateway.parseJson(installer
                        .send("POST", "/devices/" + old + "/commands", "{\"name\":\"code\",\"value\":\"4711\"}")
                        .body())
                .get("id")
                .asText();
        installer.send("POST", "/devices/" + old + "/replace", "{\"identity\":\"" + next + "\"}");
        installer.send("POST", "/devices/import?dryRun", "identity\n" + new TestSensor().identity);
        installer.send("POST", "/devices", "{");
        installer.get("/devices");
        gateway.restart();

        assertThat(admin().rows("/audit?limit=8", "token", "action", "subject", "status"))
                .containsExactly(
                        "installer|Authorize a device|null|400",
                        "installer|Import devices|dry run, would be 1 added and 0 updated|200",
                        "installer|Replace a device|" + old + " by " + next + "|200",
                        "installer|Queue a command|" + old + ", command " + command + " (code)|201",
                        "viewer|Revoke a device|" + old + "|403",
                        "admin|Make a token|installer (admin)|201",
                        "admin|Make a token|viewer (read-only)|201",
                        "admin|Authorize a device|" + old + "|201");
        String cursor = admin().get("/audit?limit=2").get("next").asText();
        assertThat(admin().rows("/audit?limit=1&after=" + cursor, "action")).containsExactly("Replace a device");
    }

    @Test
    void theAuditLogIsBoundedAndAReadOnlyTokenCannotPushOutWhatAdminsDid(@TempDir Path folder) {
        try (Database database = Database.sqlite(folder.resolve("db"), false)) {
            AuditLog log = new AuditLog(database, Clock.systemUTC());
            AuditEntry last = log.begin(
                            new Token("boss", Role.ADMIN, Tokens.hash("a"), Instant.EPOCH), "Delete a device", null)
                    .join();
            Token viewer = new Token("viewer", Role.READ_ONLY, Tokens.hash("b"), Instant.EPOCH);
            Stream.generate(() -> log.begin(viewer, "Revoke a device", null))
                    .limit(12_000 - last.id())
                    .toList()
                    .forEach(CompletableFuture::join);

            List<AuditEntry> kept = log.below(Long.MAX_VALUE, 20_000);
            assertThat(kept.size()).isEqualTo(10_001);
            assertThat(kept.get(10_000).token()).isEqualTo("boss");
        }
    }
}
