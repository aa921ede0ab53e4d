package dev.roost.app.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.roost.app.client.Run;
import dev.roost.app.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real office readings: Luis M. Candanedo and Véronique Feldheim, Occupancy Detection, UCI Machine Learning Repository,
 * DOI 10.24432/C5X01N.
 */
@EnabledIfSystemProperty(named = "roost.shared", matches = ".+")
class OccupancyDataTest {
    private static final List<String> NAMES =
            List.of("temperature", "humidity", "light", "co2", "humidityratio", "occupancy");

    private record Value(long time, String name, double number) {}

    @Test
    void everyRowComesOutOfTheHistoryWithItsValuesAndItsTime(@TempDir Path folder) throws IOException {
        int rows = 0;
        try (TestGateway gateway = TestGateway.in(folder, "--enrollment", "open")) {
            // Packs of 40 rows go block-wise.
            for (Map.Entry<String, Integer> part : Map.of("datatest.txt", 1, "datatraining.txt", 5, "datatest2.txt", 40)
                    .entrySet()) {
                Path file = Path.of(System.getProperty("roost.shared"), "data", "uci-occupancy", part.getKey());
                Path state = folder.resolve(part.getKey());
                Run.roost(
                                "sensor",
                                "send-csv",
                                file,
                                "--time-zone",
                                "Europe/Brussels",
                                "--rows-per-message",
                                part.getValue(),
                                "--state",
                                state,
                                "--gateway",
                                gateway.coapUri())
                        .exits(0);

                List<Value> stored = gateway
                        .history(SensorState.existingKey(state).orElseThrow().identity())
                        .stream()
                        .flatMap(item -> item.get("records").valueStream())
                        .map(record -> new Value(
                                record.get("t").decimalValue().longValueExact(),
                                record.get("n").asText(),
                                record.get("v").asDouble()))
                        .toList();
                assertThat(stored).isEqualTo(values(file));
                rows += stored.size() / NAMES.size();
            }
        }
        assertThat(rows).isEqualTo(20_560);
    }

    /** Reads the file without any of the code under test. In February, Brussels is one hour ahead of UTC. */
    private static List<Value> values(Path file) throws IOException {
        List<Value> values = new ArrayList<>();
        for (String line : Iterables.skip(Files.readAllLines(file), 1)) {
            List<String> cells = Splitter.on(',').splitToList(line.replace("\"", ""));
            long time = LocalDateTime.parse(cells.get(1).replace(' ', 'T')).toEpochSecond(ZoneOffset.ofHours(1));
            NAMES.stream()
                    .sorted()
                    .forEach(name ->
                            values.add(new Value(time, name, Double.parseDouble(cells.get(2 + NAMES.indexOf(name))))));
        }
        return values;
    }
}
