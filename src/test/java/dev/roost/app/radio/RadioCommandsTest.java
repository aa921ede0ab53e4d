package dev.roost.app.radio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.roost.app.client.Run;
import dev.roost.app.serve.Settings;
import dev.roost.app.testing.Ports;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.TestGateway;
import dev.roost.verifier.Identity;
import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RadioCommandsTest {
    private static final Pattern LOCAL = Pattern.compile("coap://\\S+(?=\n)");

    @TempDir
    private Path folder;

    private final int port = Ports.next();

    private Run node(Object... more) {
        return Run.roost(Stream.concat(
                        Stream.of(
                                "radio",
                                "node",
                                "--state",
                                folder.resolve("sensor"),
                                "--radio",
                                "127.0.0.1:" + port,
                                "--local-port",
                                0),
                        Stream.of(more))
                .toArray());
    }

    private Identity sensor(String curve) {
        return Identity.parse(Run.roost("sensor", "identity", "--state", folder.resolve("sensor"), "--curve", curve)
                .exits(0)
                .out());
    }

    private static String localAddress(Run node) {
        node.awaitOut("\n");
        return LOCAL.matcher(node.out()).results().findFirst().orElseThrow().group();
    }

    private void publishThrough(Run node) {
        Run.roost(
                        "sensor",
                        "publish",
                        "temp=21.5",
                        "--state",
                        folder.resolve("sensor"),
                        "--gateway",
                        localAddress(node))
                .exits(0);
    }

    @Test
    void aSensorPublishesOnceItsNodeIsAuthorizedAndGetsANewKeyWhenItsOldOneIsGone() {
        Identity sensor = sensor("Ed25519");
        try (TestGateway gateway = TestGateway.in(folder, "--radio-port", "" + port);
                Run node = node()) {
            node.awaitErr("roost device add " + sensor);
            assertThat(gateway.device(sensor).get("state").asText()).isEqualTo("pending");
            gateway.authorize(sensor);
            publishThrough(node);
            assertThat(gateway.history(sensor)).hasSize(1);

            gateway.revoke(sensor);
            gateway.authorize(sensor);
            try (RawClient impatient =
                    new RawClient(URI.create(localAddress(node)).getPort())) {
                for (int unanswered = 0; unanswered < 6; unanswered++) {
                    impatient.send(impatient.message(CoAP.Code.GET, "/.well-known/core"));
                }
                await().until(() -> node.out().lines().count() == 2);
                assertThat(impatient.get("/.well-known/core").text()).contains("core.rd");
            }
        }
    }

    @Test
    void theAuthoritysKeysAndRsaMakeLinksToo() {
        Identity sensor = sensor("P-256");
        Path authority = folder.resolve("authority.key");
        Path gatewayKey = folder.resolve("gateway.key");
        Path nodeKey = folder.resolve("node.key");
        Run.roost("radio", "authority", "create", authority).exits(0);
        Run.roost("radio", "authority", "issue", authority, "node", sensor, nodeKey)
                .exits(0);
        assertThat(Run.roost("radio", "authority", "create", authority).exits(1).err())
                .contains("never overwritten");
        assertThat(node("--exchange", "identity", "--pairing-key", authority)
                        .exits(1)
                        .err())
                .contains("it is the authority's key, not the node's");

        try (TestGateway gateway = TestGateway.in(folder, "--radio-port", "" + port)) {
            gateway.authorize(sensor);
            assertThat(node("--exchange", "identity", "--pairing-key", nodeKey)
                            .exits(1)
                            .err())
                    .contains("no-common-suite");
            Identity own = gateway.gateway().p256Identity();
            Run.roost("radio", "authority", "issue", authority, "gateway", own, gatewayKey)
                    .exits(0);
            gateway.restartWith("--radio-port", "" + port, "--radio-pairing-key", "" + gatewayKey);

            try (Run node = node("--exchange", "identity", "--pairing-key", nodeKey, "--gateway-identity", own)) {
                publishThrough(node);
            }
            try (Run node = node("--exchange", "rsa", "--level", "ENC-MIC-128", "--gateway-identity", own)) {
                publishThrough(node);
                assertThat(node.out()).contains("by rsa at enc-mic-128");
            }
            assertThat(gateway.history(sensor)).hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--radio-pan, ffff, not a PAN",
        "--radio-min-level, mic-16, enc-mic-32",
        "--radio-port, 70000, from 0 to 65535"
    })
    void aBadFlagIsNamed(String flag, String value, String cause) {
        assertThatThrownBy(() -> Settings.of(flag, value)).hasMessageContainingAll(flag, cause);
    }
}
