package dev.roost.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.history.EventStream;
import dev.roost.app.mqtt.Mosquitto;
import dev.roost.app.testing.PostgresServer;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two gateways in processes of their own, under load, while one of them and then the database die. */
@Tag("peers")
class FailoverTest {
    private static final int SENSORS = 12;

    @TempDir
    Path folder;

    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private volatile boolean finished;

    @Test
    void everyAcknowledgedReadingIsStoredOnceAndReachesTheFeedAndMqtt() throws Exception {
        PostgresServer postgres = PostgresServer.shared();
        String database = postgres.newDatabase();
        Map<String, String> variables =
                Map.of("ROOST_MQTT_PASSWORD", Mosquitto.PASSWORD, "ROOST_CLUSTER_SECRET", "s".repeat(32));
        ExecutorService threads = Executors.newFixedThreadPool(SENSORS);
        try (Mosquitto mosquitto = new Mosquitto(folder)) {
            String[] flags = {"--mqtt-url", "mqtt://127.0.0.1:" + mosquitto.port, "--mqtt-user", Mosquitto.USER};
            try (TestGateway one = TestGateway.sharing(
                            database, true, variables, Files.createDirectory(folder.resolve("one")), flags);
                    TestGateway two = TestGateway.sharing(
                            database, true, variables, Files.createDirectory(folder.resolve("two")), flags);
                    EventStream early = new EventStream(one, "", "")) {
                List<TestSensor> sensors =
                        Stream.generate(one::enroll).limit(SENSORS).toList();
                early.comment();
                List<CompletableFuture<Void>> running = sensors.stream()
                        .map(sensor -> CompletableFuture.runAsync(() -> send(sensor, List.of(one, two)), threads))
                        .toList();
                List<String> fed = new ArrayList<>();
                while (fed.size() < 150) {
                    fed.add(name(early.event()));
                }
                assertThat(List.of(one, two))
                        .extracting(gateway -> TestGateway.parseJson(gateway.http("GET", "/api/v1/mqtt", null)
                                        .body())
                                .get("state")
                                .asText())
                        .containsExactly("delivering", "standby");

                one.kill();
                awaitProgress();
                one.start();
                postgres.crash();
                try {
                    await().until(() -> two.http("GET", "/health", null).statusCode() == 503);
                    TestSensor stranger = new TestSensor();
                    Reply refusal = two.register(stranger);
                    assertThat(refusal.outcome()).isEqualTo("5.03 overloaded");
                    assertThat(refusal.options().hasMaxAge()).isTrue();
                } finally {
                    postgres.start();
                }
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> Stream.of(one, two)
                                .allMatch(gateway ->
                                        gateway.http("GET", "/health", null).statusCode() == 200));
                awaitProgress();
                finished = true;
                running.forEach(CompletableFuture::join);

                assertThat(sensors.stream()
                                .flatMap(sensor -> one.history(sensor.identity).stream())
                                .map(FailoverTest::name)
                                .sorted()
                                .toList())
                        .isEqualTo(acknowledged.stream().sorted().toList());
                try (EventStream late = new EventStream(two, "", early.lastId)) {
                    while (fed.size() < acknowledged.size()) {
                        fed.add(name(late.event()));
                    }
                }
                assertThat(Set.copyOf(fed)).isEqualTo(acknowledged);
                await().atMost(Duration.ofSeconds(90))
                        .until(() -> mosquitto.received().stream()
                                .map(line -> name(TestGateway.parseJson(line.substring(line.indexOf(' ')))))
                                .collect(Collectors.toSet())
                                .equals(acknowledged));

                two.revoke(sensors.get(0).identity);
                assertThat(one.publish(sensors.get(0), 0).outcome()).isEqualTo("4.03 revoked");
                assertThat(one.process().output() + two.process().output())
                        .doesNotContain(PostgresServer.PASSWORD, "\tat ", "Warning");
            }
        } finally {
            finished = true;
            threads.shutdownNow();
        }
    }

    private void awaitProgress() {
        int before = acknowledged.size();
        await().atMost(Duration.ofSeconds(60)).until(() -> acknowledged.size() > before + 5 * SENSORS);
    }

    /** Each reading goes to a gateway chosen by chance, and a copy of it to the other, until either acknowledges it. */
    private void send(TestSensor sensor, List<TestGateway> gateways) {
        Random random = new Random(sensor.handle.hashCode());
        List<RawClient> clients =
                new ArrayList<>(gateways.stream().map(TestGateway::newClient).toList());
        while (!finished && !Thread.currentThread().isInterrupted()) {
            byte[] reading = sensor.cose(sensor.topic(), TestSensor.senml(0));
            Collections.shuffle(clients, random);
            while (!offer(clients, sensor.topic(), reading)
                    && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(100_000_000);
            }
            acknowledged.add(sensor.identity + "#" + sensor.sequence);
            LockSupport.parkNanos(random.nextInt(40_000_000));
        }
    }

    private static boolean offer(List<RawClient> clients, String topic, byte[] reading) {
        List<Request> requests = clients.stream()
                .map(client -> client.message(Code.PUT, topic, 18, reading))
                .toList();
        IntStream.range(0, 2)
                .forEach(i -> unlessGone(() -> {
                    clients.get(i).send(requests.get(i));
                    return true;
                }));
        return IntStream.range(0, 2)
                        .filter(i -> unlessGone(() -> Stream.generate(
                                        () -> clients.get(i).poll(Duration.ofMillis(500)))
                                .takeWhile(Optional::isPresent)
                                .map(Optional::get)
                                .filter(reply -> reply.message()
                                        .getToken()
                                        .equals(requests.get(i).getToken()))
                                .findFirst()
                                .filter(reply -> reply.code().startsWith("2."))
                                .isPresent()))
                        .boxed()
                        .toList()
                        .size()
                > 0;
    }

    private static boolean unlessGone(BooleanSupplier step) {
        try {
            return step.getAsBoolean();
        } catch (UncheckedIOException portClosed) {
            return false;
        }
    }

    private static String name(JsonNode reading) {
        return reading.get("identity").asText() + "#" + reading.get("sequence");
    }
}
