package dev.roost.app.command;

import static dev.roost.app.command.RawDevice.announces;
import static dev.roost.app.command.RawDevice.done;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.TestGateway;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Receipt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandRecoveryTest {
    @TempDir
    Path folder;

    @Test
    void commandsAndDeliveriesOutliveSigkill() throws Refusal {
        try (TestGateway gateway = TestGateway.asProcess(folder)) {
            RawDevice asleep = new RawDevice(gateway);
            RawDevice midway = new RawDevice(gateway);
            long first = asleep.api.send("first");
            long second = asleep.api.send("second");
            long finished = midway.api.send("finished");
            long sent = midway.api.send("sent");
            midway.ask(Receipt.NONE);
            midway.ask(done(finished));

            gateway.kill();
            gateway.start();

            assertThat(announces(gateway.publish(asleep.sensor, 1))).isTrue();
            assertThat(asleep.next(Receipt.NONE)).isEqualTo(first);
            assertThat(asleep.next(done(first))).isEqualTo(second);
            assertThat(asleep.next(done(second))).isZero();
            assertThat(asleep.api.states()).containsExactly("done", "done");

            assertThat(midway.api.states()).containsExactly("done", "delivered");
            assertThat(midway.numberIn(midway.post(midway.request))).isEqualTo(sent);
        }
    }

    @Test
    void anOlderDatabaseNeitherSendsACommandAgainNorReusesItsNumber() throws Refusal, IOException {
        try (TestGateway gateway = TestGateway.in(folder)) {
            RawDevice device = new RawDevice(gateway);
            Path database = gateway.data().resolve("roost.db");
            long first = device.api.send("first");
            long second = device.api.send("second");
            gateway.stop();
            Path copy = Files.copy(database, folder.resolve("copy.db"));
            gateway.start();
            gateway.clock.advance(Duration.ofSeconds(1));
            long forgotten = device.api.send("forgotten");
            assertThat(device.next(Receipt.NONE)).isEqualTo(first);
            assertThat(device.next(done(first))).isEqualTo(second);
            assertThat(device.next(done(second))).isEqualTo(forgotten);

            gateway.stop();
            Files.copy(copy, database, StandardCopyOption.REPLACE_EXISTING);
            gateway.start();
            gateway.clock.advance(Duration.ofSeconds(1));
            long fresh = device.api.send("fresh");

            assertThat(fresh).isGreaterThan(forgotten);
            assertThat(device.api.states()).containsExactly("queued", "queued", "queued");
            assertThat(device.next(done(forgotten))).isEqualTo(fresh);
            assertThat(device.api.states()).containsExactly("failed", "failed", "delivered");
            assertThat(device.api.show(first).get("result").asText()).startsWith("outcome unknown");
        }
    }
}
