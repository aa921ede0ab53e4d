package dev.roost.app.channels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.client.Run;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Protection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, against a gateway that serves readings only in a channel and takes no address on trust. */
class ChannelCommandsTest extends WithChannels {
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path folder;

    @Override
    protected String[] flags() {
        return new String[] {"--close-reading", "--exempt-networks", "none"};
    }

    @BeforeEach
    void setVariables() {
        environment.clear();
        environment.putAll(Map.of(
                "ROOST_URL", gateway.httpUri(),
                "ROOST_ADMIN_TOKEN", TestGateway.TOKEN,
                "ROOST_GATEWAY", gateway.coapUri(),
                "ROOST_STATE", folder.resolve("sensor").toString(),
                "ROOST_KEY", folder.resolve("key.pem").toString()));
    }

    private void use(Protection channel) {
        environment.put("ROOST_GATEWAY", channel == Protection.DTLS ? gateway.coapsUri() : gateway.coapUri());
        environment.put("ROOST_OSCORE", String.valueOf(channel == Protection.OSCORE));
    }

    private Run roost(Object... arguments) {
        return Run.withEnvironment(Map.copyOf(environment), arguments);
    }

    private String output(Object... arguments) {
        return roost(arguments).exits(0).out().strip();
    }

    private Identity authorizedSensor(String curve) {
        Identity identity = Identity.parse(output("sensor", "identity", "--curve", curve));
        gateway.authorize(identity);
        return identity;
    }

    @OnBothChannels
    void aSensorWaitsToBeAuthorizedAndThenPublishesSignedOrBare(Protection channel) {
        use(channel);
        Identity sensor = Identity.parse(output("sensor", "identity", "--curve", "P-256"));
        String text = "x".repeat(3000);
        try (Run first = roost("sensor", "publish", "temp=1")) {
            first.awaitErr("no operator has authorized " + sensor);
            gateway.authorize(sensor);
            first.exits(0);
        }

        assertThat(output("sensor", "publish", "temp=" + text, "--envelope", "none"))
                .endsWith("with no signature.");

        assertThat(gateway.history(sensor))
                .extracting(item -> item.get("protection").asText() + " "
                        + item.at("/records/0/vs").asText())
                .containsExactly("signature ", channel + " " + text);
    }

    @OnBothChannels
    void aSensorSendsNothingToAnotherGatewayThanTheGivenOrPinnedOne(Protection channel, @TempDir Path other) {
        Identity sensor = authorizedSensor("Ed25519");
        Identity wrong = new TestSensor().identity;
        use(channel);
        try (Run run = roost("sensor", "publish", "temp=1", "--gateway-identity", wrong)) {
            run.awaitErr("identity is " + gateway.gateway().ed25519Identity() + ", not the trusted " + wrong);
        }
        assertThat(gateway.device(sensor).get("state").asText()).isEqualTo("authorized");
        output("sensor", "publish", "temp=1");

        try (TestGateway next = TestGateway.in(other, "--enrollment", "open")) {
            String address = channel == Protection.DTLS ? next.coapsUri() : next.coapUri();
            Identity successor = next.gateway().ed25519Identity();
            try (Run run = roost("sensor", "publish", "temp=2", "--gateway", address)) {
                run.awaitErr("not the trusted " + gateway.gateway().ed25519Identity());
            }
            assertThat(next.device(sensor).path("status").asInt()).isEqualTo(404);

            String otherScheme = channel == Protection.DTLS ? next.coapUri() : next.coapsUri();
            output("command", "handover", sensor, successor, "--address", otherScheme);
            assertThat(output("sensor", "listen", "--once")).isEmpty();
            output("command", "handover", sensor, successor, "--address", address);
            output("sensor", "publish", "temp=3", "--count", 2, "--envelope", "none");
            assertThat(next.history(sensor))
                    .extracting(item -> item.get("protection").asText())
                    .containsExactly(channel.toString());
        }
    }

    @OnBothChannels
    void aWatcherReadsAsAnApplicationAndShowsOnlyWhatIsSigned(Protection channel) throws Exception {
        use(channel);
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 1);
        String application = output("application", "identity");
        String text = "y".repeat(3000);
        Object trusted = gateway.gateway().ed25519Identity();
        assertThat(roost("watch", sensor.identity).exits(1).err()).contains("needs --gateway-identity");
        output("application", "add", application);
        try (Run misled = roost("watch", sensor.identity, "--gateway-identity", sensor.identity)) {
            misled.awaitErr("not the trusted " + sensor.identity);
            assertThat(misled.out()).isEmpty();
        }

        try (Run watch = roost("watch", sensor.identity, "--gateway-identity", trusted, "--refresh", "1h")) {
            watch.awaitOut("= 1");
            gateway.publish(sensor, 2);
            watch.awaitOut("= 2");
            gateway.publish(sensor, "/temp", ("[{\"vs\":\"" + text + "\"}]").getBytes(UTF_8));
            watch.awaitOut(text);
            open(Peer.over(channel, gateway, sensor)).publish(4);
            watch.awaitErr("it has no signature");
            assertThat(watch.out()).hasLineCount(3);
        }
    }

    @Test
    void applicationsAreAddedListedAndRemovedWithTheirRights() {
        String identity = output("application", "identity");

        assertThat(output("application", "identity")).isEqualTo(identity);
        assertThat(output("application", "add", identity, "--name", "Wall")).isEqualTo(identity + "  read      Wall");
        assertThat(output("application", "add", identity, "--rights", "own,read"))
                .contains("read,own  Wall");
        assertThat(output("application", "add", identity, "--name", "Door")).contains("read,own  Door");
        output("application", "add", identity, "--rights", "none");
        roost("application", "add", identity, "--rights", "none,read").exits(1);
        roost("application", "add", identity, "--rights", "write").exits(2);
        assertThat(output("application", "list")).contains(identity + "  none      Door");
        output("application", "remove", identity);
        assertThat(output("application", "list")).doesNotContain(identity);
        assertThat(roost("application", "remove", identity).exits(1).err()).contains("no application has");
    }

    @Test
    void aPrintedPreSharedKeyWorksUntilItIsRevoked() throws Exception {
        TestSensor sensor = gateway.enroll();
        String key = output("psk", "create", sensor.identity);

        Peer peer = open(new DtlsPeer(
                gateway, sensor, DtlsPeer.withPreSharedKey(sensor.identity.toString(), key), gateway.coapsPort()));
        expect(peer.publish(1), "2.01");
        output("psk", "revoke", sensor.identity);

        assertThat(roost("psk", "revoke", sensor.identity).exits(1).err()).contains("has no pre-shared key");
    }

    @Test
    void aSensorThatMustSignDropsItsBareReading() {
        use(Protection.OSCORE);
        Identity sensor = authorizedSensor("Ed25519");

        assertThat(output("device", "signatures", sensor, "required")).contains("required, also in a channel");
        assertThat(roost("sensor", "publish", "temp=1", "--envelope", "none")
                        .exits(1)
                        .err())
                .contains("signature-required");
        output("device", "signatures", sensor, "optional");
        output("sensor", "publish", "temp=2", "--envelope", "none");

        assertThat(values(sensor)).containsExactly(2.0);
    }

    @Test
    void anAuditPassesUnsignedReadingsOnlyOnRequestAndNeverAlone() throws Exception {
        TestSensor sensor = gateway.enroll();
        open(Peer.over(Protection.OSCORE, gateway, sensor)).publish(1);
        assertThat(audit(sensor, "--skip-unsigned").exits(1).out()).contains("1 of 1 readings came unsigned");
        gateway.publish(sensor, 2);

        assertThat(audit(sensor, "--skip-unsigned=false").exits(1).out())
                .contains("signatures 1 valid", "1 of 2 readings came unsigned", "--skip-unsigned");
        assertThat(audit(sensor, "--skip-unsigned").exits(0).out())
                .contains("signatures 1 valid", "1 of 2 readings came unsigned");
    }

    private Run audit(TestSensor sensor, String option) throws IOException {
        Path file = Files.writeString(folder.resolve("history"), output("history", sensor.identity, "--signed"));
        return roost("verify", file, "--history", sensor.identity, option);
    }

    @Test
    void optionsThatCannotWorkAreExplained() throws IOException {
        Files.writeString(folder.resolve("key.pem"), "not a key");

        assertThat(roost("application", "identity").exits(1).err()).contains("is not a private key");
        assertThat(roost("sensor", "publish", "t=1", "--curve", "P-384", "--oscore")
                        .exits(1)
                        .err())
                .contains("need a key on Ed25519 or P-256");
        assertThat(roost("sensor", "publish", "t=1", "--envelope", "none")
                        .exits(1)
                        .err())
                .contains("needs a channel");
        assertThat(roost("sensor", "publish", "t=1", "--oscore", "--gateway", gateway.coapsUri())
                        .exits(1)
                        .err())
                .contains("needs a coap:// address");
    }
}
