package dev.roost.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A gateway that exempts no network, and clients that do or do not show that they receive. */
class AmplificationTest {
    private static final byte[] LARGE = ("[{\"vs\":\"" + "x".repeat(900) + "\"}]").getBytes(UTF_8);

    private TestGateway gateway;
    private TestSensor sensor;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = TestGateway.in(folder, "--exempt-networks", "none");
        sensor = gateway.enroll();
        assertThat(gateway.publish(sensor, "/temp", LARGE).code()).isEqualTo("2.01");
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    /** Like the victim of a forged source address, it answers nothing. */
    private RawClient deaf() {
        RawClient client = gateway.newClient();
        client.stopAcknowledging();
        return client;
    }

    private static int size(Message message) {
        return new UdpDataSerializer().getByteArray(message).length;
    }

    private static int bytesUntilQuiet(RawClient client) {
        int bytes = 0;
        for (Optional<Reply> reply = client.poll(Duration.ofMillis(1500));
                reply.isPresent();
                reply = client.poll(Duration.ofMillis(1500))) {
            bytes += reply.get().message().getBytes().length;
        }
        return bytes;
    }

    @Test
    void anAddressThatAnswersNothingGetsAtMostThreeTimesWhatItSent() {
        Map<String, Function<RawClient, Request>> requests = Map.of(
                "discovery", client -> client.message(Code.GET, "/.well-known/core"),
                "lookup", client -> client.message(Code.GET, "/rd-lookup/res"),
                "collection", client -> client.message(Code.GET, "/ps"),
                "read", client -> client.message(Code.GET, sensor.topic()),
                "observed topic",
                        client -> client.message(Code.GET, sensor.topic()).setObserve(),
                "observed lookup",
                        client -> client.message(Code.GET, "/rd-lookup/ep").setObserve(),
                "refusal", client -> client.message(Code.GET, "/x"),
                "bad option",
                        client -> {
                            Request request = client.message(Code.GET, "/");
                            request.getOptions().setIfNoneMatch(true);
                            return request;
                        });
        Map<String, RawClient> clients = Maps.toMap(requests.keySet(), name -> deaf());
        Map<String, Integer> sent = new HashMap<>();
        for (int round = 0; round < 20; round++) {
            clients.forEach((name, client) -> {
                Request request = requests.get(name).apply(client);
                sent.merge(name, size(request), Integer::sum);
                client.send(request);
            });
            gateway.publish(sensor, "/temp", LARGE);
        }

        Map<String, CompletableFuture<Integer>> received = Maps.toMap(
                clients.keySet(),
                name -> CompletableFuture.supplyAsync(
                        () -> bytesUntilQuiet(clients.get(name)), task -> new Thread(task).start()));
        received.forEach((name, bytes) -> assertThat(bytes.join()).as(name).isBetween(1, 3 * sent.get(name)));
        assertThat(gateway.gateway().observerCount()).isZero();
    }

    @Test
    void aClientThatAnswersPingsNoticesNothing() {
        RawClient client = gateway.newClient();

        assertThat(client.observe(sensor.topic()).json().at("/0/vs").asText()).hasSize(900);
        gateway.publish(sensor, 21.5);
        assertThat(client.next().value()).isEqualTo(21.5);
        assertThat(gateway.newClient().get("/rd-lookup/res").targets()).hasSize(1);
    }

    @Test
    void aClientThatAnswersNoPingCanRepeatWithTheEchoOption() {
        RawClient client = deaf();
        Reply challenge = client.get(sensor.topic());
        assertThat(challenge.outcome()).isEqualTo("4.01 challenge");

        Request again = client.message(Code.GET, sensor.topic());
        again.getOptions().addOption(challenge.options().getOtherOption(StandardOptionRegistry.ECHO));
        assertThat(client.request(again).code()).isEqualTo("2.05");

        RawClient thief = deaf();
        Request stolen = thief.message(Code.GET, sensor.topic());
        stolen.setOptions(again.getOptions());
        assertThat(thief.request(stolen).outcome()).isEqualTo("4.01 challenge");
    }

    @Test
    void aSensorNeedsNoProofToRegisterPublishAndHearWhyItWasRefused() {
        RawClient client = deaf();
        byte[] registration = sensor.cose("/rd", sensor.links("</temp>"));
        byte[] reading = sensor.cose(sensor.topic(), TestSensor.senml(1));

        assertThat(client.request(Code.POST, "/rd", 18, registration).code()).isEqualTo("2.01");
        assertThat(client.request(Code.PUT, "/s/" + sensor.handle + "/0", -1, reading)
                        .code())
                .isEqualTo("2.04");
        assertThat(client.request(Code.POST, "/rd", 18, registration).text())
                .startsWith("replay: the number must be above");
        assertThat(client.drain()).isEmpty();
    }
}
