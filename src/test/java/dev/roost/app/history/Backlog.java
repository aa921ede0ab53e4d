package dev.roost.app.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.broker.StoredReading;
import dev.roost.broker.sql.ReadingTables;
import dev.roost.store.Database;
import java.time.Instant;

/** Fills a stopped gateway's database, faster than a sensor could. */
public final class Backlog {
    private Backlog() {}

    /** Adds readings that each hold a text of this length. */
    public static void add(TestGateway stopped, TestSensor sensor, int count, int length) {
        byte[] envelope = sensor.cose(sensor.topic(), ("[{\"vs\":\"" + "x".repeat(length) + "\"}]").getBytes(UTF_8));
        long first = sensor.sequence;
        try (Database database = Database.sqlite(stopped.data().resolve("roost.db"), true)) {
            database.write(sql -> {
                        for (int i = 0; i < count; i++) {
                            ReadingTables.append(
                                    sql,
                                    new StoredReading(
                                            sensor.identity, "/temp", first + i, Instant.now(), 18, envelope));
                        }
                        return true;
                    })
                    .join();
        }
        sensor.sequence = first + count;
    }
}
