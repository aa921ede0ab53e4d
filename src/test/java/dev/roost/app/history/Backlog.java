package dev.roost.app.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.broker.StoredReading;
import dev.roost.broker.log.ChainedLog;
import dev.roost.broker.log.ReadingLog;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Enrollment;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** Fills a stopped gateway's database, faster than a sensor could. */
public final class Backlog {
    private Backlog() {}

    /** Adds readings that each hold a text of this length. */
    public static void add(TestGateway stopped, TestSensor sensor, int count, int length) {
        byte[] envelope = sensor.cose(sensor.topic(), ("[{\"vs\":\"" + "x".repeat(length) + "\"}]").getBytes(UTF_8));
        long first = sensor.sequence;
        try (Database database = Database.sqlite(stopped.data().resolve("roost.db"), true);
                Turns<Identity> turns = new Turns<>("backlog", 1)) {
            ReadingLog log = new ChainedLog(
                    database, new DeviceRegistry(database, turns, Enrollment.ALLOWLIST, Clock.systemUTC()));
            for (List<Long> numbers : Lists.partition(
                    LongStream.range(first, first + count).boxed().toList(), 10_000)) {
                numbers.stream()
                        .map(number -> log.append(new ReadingLog.Entry(
                                StoredReading.signed(sensor.identity, "/temp", number, Instant.now(), 18, envelope),
                                Counter.of(number, new byte[0]))))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        }
        sensor.sequence = first + count;
    }
}
