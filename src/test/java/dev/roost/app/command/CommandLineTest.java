package dev.roost.app.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ObjectArrays;
import dev.roost.app.client.Run;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Identity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code roost command} and {@code roost sensor}, against real gateways. */
class CommandLineTest extends WithGateway {
    private Path state;
    private CommandApi api;

    @BeforeEach
    void makeASensor(@TempDir Path folder) {
        state = folder.resolve("sensor");
        api = new CommandApi(
                gateway,
                Identity.parse(Run.roost("sensor", "identity", "--state", state)
                        .exits(0)
                        .out()));
        gateway.authorize(api.device());
    }

    private Run sensor(Object... arguments) {
        return Run.withEnvironment(
                Map.of("ROOST_STATE", state.toString(), "ROOST_GATEWAY", gateway.coapUri(), "ROOST_TIMEOUT", "30s"),
                ObjectArrays.concat("sensor", arguments));
    }

    private Run command(String verb, Object... arguments) {
        return Run.withEnvironment(
                Map.of("ROOST_ADMIN_TOKEN", TestGateway.TOKEN, "ROOST_URL", gateway.httpUri()),
                ObjectArrays.concat(new Object[] {"command", verb, api.device()}, arguments, Object.class));
    }

    private static List<String> printed(Run run) {
        return run.out()
                .lines()
                .filter(line -> line.startsWith("{"))
                .map(TestGateway::parseJson)
                .map(command -> command.get("name").asText() + " " + command.get("value"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cose", "jws", "jss"})
    void aPublishingSensorPrintsEachCommandOnceAndInOrder(String envelope) {
        command("send", "valve", "-4.5", "--expires-in", "1h").exits(0);
        command("send", "lamp", "TRUE").exits(0);
        command("send", "say", "\"40\"").exits(0);
        command("send", "reboot").exits(0);

        assertThat(printed(sensor("publish", "temp=1", "--envelope", envelope).exits(0)))
                .containsExactly("valve -4.5", "lamp true", "say \"40\"", "reboot null");
        assertThat(api.states()).containsExactly("done", "done", "done", "done");

        long before = gateway.device(api.device()).get("sequence").asLong();
        assertThat(printed(sensor("publish", "temp=2", "--envelope", envelope).exits(0)))
                .isEmpty();
        assertThat(gateway.device(api.device()).get("sequence").asLong())
                .as("one registration and one reading")
                .isEqualTo(before + 2);
    }

    @Test
    void aListeningSensorNeedsNoReadings() {
        api.send("before");
        try (Run listener = sensor("listen", "--every", "0.05s")) {
            listener.awaitOut("before");
            api.send("during");
            await().untilAsserted(() -> assertThat(api.states()).containsExactly("done", "done"));
            assertThat(listener.out().lines()).hasSize(2);
        }
        assertThat(gateway.history(api.device())).isEmpty();
    }

    @Test
    void commandsAreListedAndCancelledAndMistakesAreNamed() {
        assertThat(command("list").exits(0).out()).contains("no commands");
        String id = TestGateway.parseJson(
                        command("send", "say", "a\u001b[2Jb", "--json").exits(0).out())
                .get("id")
                .asText();
        assertThat(command("list").exits(0).out()).contains(id, "queued", "say").doesNotContain("\u001b");
        command("cancel", id).exits(0);

        assertThat(command("list", "--json").exits(0).out())
                .contains("\"cancelled\"")
                .hasLineCount(1);
        assertThat(command("cancel", id).exits(1).err())
                .contains("this one is cancelled")
                .hasLineCount(1);
        assertThat(command("send", "valve", "21,5").exits(1).err()).contains("not a number");
        assertThat(command("send", "valve", "--expires-in", "60").exits(1).err())
                .contains("s, m, h or d");
    }

    @Test
    void aHandoverMovesTheSensorToAnotherGatewayForGood(@TempDir Path folder) {
        try (TestGateway next = TestGateway.in(folder)) {
            Identity oldIdentity = gateway.gateway().ed25519Identity();
            Identity newIdentity = next.gateway().ed25519Identity();
            CommandApi nextApi = new CommandApi(next, api.device());
            next.authorize(api.device());
            api.send("goodbye");
            command("handover", newIdentity, "--address", next.coapUri()).exits(0);
            next.clock.advance(Duration.ofSeconds(1));
            nextApi.send("welcome");

            assertThat(printed(sensor("publish", "temp=1", "--count", "2", "--gateway-identity", oldIdentity)
                            .exits(0)))
                    .containsExactly("goodbye null", "roost-handover \"" + newIdentity + "\"", "welcome null");
            assertThat(api.states()).containsExactly("done", "done");
            assertThat(gateway.history(api.device())).hasSize(1);
            assertThat(next.history(api.device())).hasSize(1);

            api.send("from-the-old-one");
            nextApi.send("from-the-new-one");
            assertThat(printed(sensor("listen", "--once", "--gateway-identity", oldIdentity)
                            .exits(0)))
                    .containsExactly("from-the-new-one null");
            assertThat(nextApi.states()).containsExactly("done", "done");
        }
    }

    @Test
    void afterAHandoverWithoutAnAddressTheOldGatewayIsNotObeyed() {
        command("handover", new TestSensor().identity).exits(0);
        assertThat(printed(sensor("listen", "--once").exits(0))).hasSize(1);
        api.send("open");

        Run run = sensor("listen", "--once").exits(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("not trusted");
        assertThat(printed(sensor("publish", "temp=1").exits(0))).isEmpty();
        assertThat(api.states()).containsExactly("done", "queued");
    }
}
