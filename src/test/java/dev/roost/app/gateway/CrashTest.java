package dev.roost.app.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.channels.OscorePeer;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A gateway in a process of its own, stopped in the middle of a load. */
class CrashTest {
    private static final int SENSORS = 24;
    private static final int KILLS = Integer.getInteger("roost.kills", 3);

    @TempDir
    Path folder;

    /** Sends readings one after another until one gets no success, and remembers exactly what was acknowledged. */
    private static final class Sender {
        final TestSensor sensor;
        final List<Long> acknowledged = new CopyOnWriteArrayList<>();
        byte[] firstReading;
        byte[] unanswered;

        Sender(TestSensor sensor) {
            this.sensor = sensor;
        }

        void run(RawClient client, AtomicBoolean gatewayIsGone) {
            while (true) {
                unanswered = sensor.cose(sensor.topic(), TestSensor.senml(sensor.sequence + 1.0));
                firstReading = firstReading == null ? unanswered : firstReading;
                if (!isAcknowledged(client, gatewayIsGone)) {
                    return;
                }
                acknowledged.add(sensor.sequence);
            }
        }

        private boolean isAcknowledged(RawClient client, AtomicBoolean gatewayIsGone) {
            try {
                client.send(client.message(Code.PUT, sensor.topic(), 18, unanswered));
                while (true) {
                    boolean lastChance = gatewayIsGone.get();
                    Optional<Reply> reply = client.poll(Duration.ofMillis(100));
                    if (reply.isPresent() || lastChance) {
                        return reply.filter(answer -> answer.code().startsWith("2."))
                                .isPresent();
                    }
                }
            } catch (UncheckedIOException portClosed) {
                return false;
            }
        }
    }

    private static void loadUntilStopped(TestGateway gateway, List<Sender> senders, Runnable stop) {
        int before = senders.stream()
                .mapToInt(sender -> sender.acknowledged.size())
                .min()
                .orElseThrow();
        AtomicBoolean gatewayIsGone = new AtomicBoolean();
        ExecutorService threads = Executors.newFixedThreadPool(SENSORS);
        List<CompletableFuture<Void>> running = senders.stream()
                .map(sender ->
                        CompletableFuture.runAsync(() -> sender.run(gateway.newClient(), gatewayIsGone), threads))
                .toList();
        await().atMost(Duration.ofSeconds(60))
                .until(() -> senders.stream().allMatch(sender -> sender.acknowledged.size() > before + 30));
        stop.run();
        gatewayIsGone.set(true);
        running.forEach(CompletableFuture::join);
        threads.shutdown();
    }

    /** Returns the handles that were acknowledged. */
    private static Map<TestSensor, String> registerUntil(AtomicBoolean killed, RawClient client) {
        Map<TestSensor, String> handles = new HashMap<>();
        try {
            while (!killed.get()) {
                TestSensor sensor = new TestSensor();
                client.send(client.message(
                        Code.POST, "/rd", 18, sensor.cose("/rd", sensor.links(TestGateway.TEMPERATURE))));
                Optional<Reply> reply = Optional.empty();
                while (reply.isEmpty() && !killed.get()) {
                    reply = client.poll(Duration.ofMillis(100));
                }
                reply.ifPresent(answer ->
                        handles.put(sensor, answer.options().getLocationPath().get(1)));
            }
            return handles;
        } catch (UncheckedIOException portClosed) {
            return handles;
        }
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void sigkillUnderLoadLosesNothingAcknowledgedStoresNothingTwiceAndAcceptsNoReplay() throws Exception {
        try (TestGateway gateway = TestGateway.asProcess(folder, "--enrollment", "open")) {
            List<Sender> senders = Stream.generate(() -> new Sender(gateway.enroll()))
                    .limit(SENSORS)
                    .toList();
            OscorePeer sleeper = new OscorePeer(gateway, gateway.enroll());
            Random moments = new Random(1);
            for (int crash = 0; crash < KILLS; crash++) {
                Request recorded = sleeper.protect(sleeper.reading(crash)).outer();
                sleeper.transmit(recorded);
                RawClient installer = gateway.newClient();
                AtomicBoolean killed = new AtomicBoolean();
                CompletableFuture<Map<TestSensor, String>> newcomers = CompletableFuture.supplyAsync(
                        () -> registerUntil(killed, installer), task -> new Thread(task).start());
                loadUntilStopped(gateway, senders, () -> {
                    LockSupport.parkNanos(moments.nextInt(100_000_000));
                    gateway.kill();
                    killed.set(true);
                });
                Map<TestSensor, String> registered = newcomers.join();
                gateway.start();

                assertResumesWithoutAHandshake(gateway, sleeper, recorded, crash);
                assertThat(registered)
                        .isNotEmpty()
                        .allSatisfy((sensor, handle) -> assertThat(gateway.put(
                                                "/s/" + handle + "/0", sensor.cose(sensor.topic(), TestSensor.senml(0)))
                                        .outcome())
                                .isEqualTo("2.01"));
                for (Sender sender : senders) {
                    TestSensor sensor = sender.sensor;
                    assertThat(gateway.sequences(sensor.identity)).containsAll(sender.acknowledged);
                    assertThat(gateway.put(sensor.topic(), sender.firstReading).outcome())
                            .isEqualTo("4.01 replay");

                    assertThat(gateway.put("/s/" + sensor.handle + "/0", sender.unanswered)
                                    .outcome())
                            .isEqualTo("2.04");
                    sender.acknowledged.add(sensor.sequence);
                    assertThat(gateway.history(sensor.identity))
                            .extracting(item -> item.at("/records/0/v").asLong())
                            .isEqualTo(sender.acknowledged);
                }
            }
        }
    }

    private static void assertResumesWithoutAHandshake(
            TestGateway gateway, OscorePeer sleeper, Request recorded, int crash) throws Exception {
        sleeper.transmit(recorded);
        assertThat(sleeper.publish(-1).outcome()).isEqualTo("2.04");
        assertThat(sleeper.transmit(recorded).getPayloadString()).isEqualTo("Replay detected");
        assertThat(gateway.history(sleeper.identity())).hasSize(2 * (crash + 1));
        assertThat(sleeper.wire.stream()
                        .filter(Response.class::isInstance)
                        .map(response -> response.getOptions().getOscore())
                        .filter(option -> option != null && option.length > 0)
                        .map(HexFormat.of()::formatHex))
                .as("the numbers of the gateway's challenges")
                .hasSize(2 * (crash + 1))
                .doesNotHaveDuplicates();
    }

    @Test
    void sigtermAnswersEverythingThatItStores() {
        try (TestGateway gateway = TestGateway.asProcess(folder)) {
            List<Sender> senders = Stream.generate(() -> new Sender(gateway.enroll()))
                    .limit(SENSORS)
                    .toList();
            loadUntilStopped(gateway, senders, gateway::stop);
            assertThat(gateway.process().output()).endsWith("Stopped.\n").doesNotContain("Exception", "ERROR");

            gateway.start();
            senders.forEach(sender ->
                    assertThat(gateway.sequences(sender.sensor.identity)).isEqualTo(sender.acknowledged));
        }
    }
}
