package dev.roost.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.testing.TestGateway;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sensor, device and watch commands as a user runs them, against a real gateway. */
class CommandsTogetherTest {
    private static TestGateway gateway;

    @TempDir
    Path state;

    @BeforeAll
    static void start(@TempDir Path folder) {
        gateway = TestGateway.in(folder, "--allow-weak-curves");
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    private Run roost(Object... arguments) {
        return Run.withEnvironment(
                Map.of(
                        "ROOST_GATEWAY",
                        gateway.coapUri(),
                        "ROOST_URL",
                        gateway.httpUri(),
                        "ROOST_ADMIN_TOKEN",
                        TestGateway.TOKEN,
                        "ROOST_STATE",
                        state.toString()),
                arguments);
    }

    private Identity authorizedSensor(String curve) {
        Identity identity = Identity.parse(
                roost("sensor", "identity", "--curve", curve).exits(0).out());
        roost("device", "add", identity).exits(0);
        return identity;
    }

    @ParameterizedTest
    @CsvSource({
        "Ed25519,cose",
        "Ed25519,jws",
        "Ed25519,jws-json",
        "Ed25519,jss",
        "P-256,cose",
        "P-256,jss",
        "P-384,cose",
        "P-384,jws",
        "P-521,cose",
        "P-521,jws-json",
        "secp256k1,cose",
        "secp256k1,jws",
        "secp160r1,cose",
        "secp192r1,jss",
        "secp224r1,cose",
        "sect163k1,cose",
        "sect233k1,cose"
    })
    void aReadingOnThisCurveAndInThisEnvelopeReachesTheWatcher(String curve, String envelope) {
        Identity identity = authorizedSensor(curve);
        assertThat(roost("sensor", "publish", "temp=21.5", "--envelope", envelope)
                        .exits(0)
                        .err())
                .doesNotContain("Warning");

        JsonNode line = TestGateway.parseJson(roost("watch", identity, "--json", "--count", 1, "--allow-weak-curves")
                .exits(0)
                .out());
        assertThat(line.get("topic").asText()).isEqualTo("/ps/data/" + identity + "/temp");
        assertThat(line.get("sequence").asLong()).isEqualTo(2);
        assertThat(line.at("/records/0/v").asDouble()).isEqualTo(21.5);
    }

    @Test
    void aPendingSensorWaitsUntilTheOperatorAddsIt() {
        String identity = roost("sensor", "identity").exits(0).out().strip();
        try (Run sensor = roost("sensor", "publish", "door/open=true")) {
            sensor.awaitErr("roost device add " + identity);
            assertThat(roost("device", "list", "pending").exits(0).out()).contains(identity);
            roost("device", "add", identity.toUpperCase(Locale.ROOT), "--name", "Café 100%", "--location", "Hall")
                    .exits(0);
            sensor.exits(0);
        }
        assertThat(roost("device", "show", identity).exits(0).out())
                .contains("active", "Café 100%", "Hall", "/door/open");
        assertThat(roost("device", "revoke", identity).exits(0).out()).contains(identity + " is revoked.");
        assertThat(roost("device", "list", "active", "--json").exits(0).out()).doesNotContain(identity);
        assertThat(roost("sensor", "register", "--timeout", "0.7s").exits(1).err())
                .contains("gave up");
    }

    @Test
    void aWatcherFindsLaterDevicesAndTopicsAndOutlivesRestartsOfBothSides() {
        Identity identity = authorizedSensor("Ed25519");
        try (Run watch = roost("watch", identity, "--refresh", "0.2s")) {
            watch.awaitErr("Waiting for " + identity);
            roost("sensor", "publish", "temp=1").exits(0);
            watch.awaitOut("temp = 1");
            roost("sensor", "publish", "note=" + "long ".repeat(1000) + "end").exits(0);
            watch.awaitOut("long end");
            gateway.restart();
            roost("sensor", "publish", "temp=2", "--envelope", "jws").exits(0);
            watch.awaitOut("temp = 2");

            assertThat(watch.out()).hasLineCount(3);
            assertThat(watch.err()).doesNotContain("REFUSED");
        }
        assertThat(gateway.device(identity).get("topics")).hasSize(2);
    }

    @Test
    void aWrongGatewayIdentityFailsRegisterButNotPublish() {
        Identity identity = authorizedSensor("Ed25519");
        Identity wrong = gateway.gateway().p256Identity();

        assertThat(roost("sensor", "register", "temp", "--gateway-identity", wrong)
                        .exits(1)
                        .err())
                .contains("signed by " + gateway.gateway().ed25519Identity());
        assertThat(roost("sensor", "publish", "temp=1", "--every", "0.01s", "--count", 3, "--gateway-identity", wrong)
                        .exits(0)
                        .err())
                .containsOnlyOnce("not trusted");
        assertThat(gateway.history(identity)).hasSize(3);
    }

    @Test
    void theTokenComesFromTheDataFolderAndEachFailureNamesItsCause() throws IOException {
        Object[] list = {"device", "list", "--url", gateway.httpUri(), "--data", state};
        assertThat(Run.roost(list).exits(1).err()).contains("admin-token: no such file", "ROOST_ADMIN_TOKEN");
        Files.writeString(state.resolve("admin-token"), "not-the-secret\n");
        assertThat(Run.roost(list).exits(1).err())
                .contains("does not accept the token")
                .doesNotContain("not-the-secret");
        Files.writeString(state.resolve("admin-token"), TestGateway.TOKEN + "\n");
        Run.roost(list).exits(0);

        String unknown = "0".repeat(32);
        String detail = TestGateway.parseJson(
                        gateway.http("GET", "/api/v1/devices/" + unknown, null).body())
                .get("detail")
                .asText();
        assertThat(roost("device", "show", unknown).exits(1).err()).isEqualToIgnoringNewLines("roost: " + detail);
    }
}
