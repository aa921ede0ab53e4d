package dev.roost.app.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MetricsTest extends WithGateway {
    private Map<String, Double> scrape() {
        HttpResponse<String> answer = gateway.http(
                "GET",
                "/metrics",
                null,
                "Authorization",
                "Bearer " + TestGateway.TOKEN,
                "Accept",
                "application/openmetrics-text;version=1.0.0;q=0.5,text/plain;version=0.0.4;q=0.3,*/*;q=0.2");
        assertThat(answer.headers().allValues("Content-Type"))
                .containsExactly("text/plain; version=0.0.4; charset=utf-8");
        return answer.body()
                .lines()
                .filter(line -> line.startsWith("roost_"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }

    @Test
    void readingsAndRefusalsAreCountedButARepeatIsNeither() {
        TestSensor sensor = gateway.enroll();
        byte[] first = sensor.cose(sensor.topic(), TestSensor.senml(1));
        expect(gateway.put(sensor.topic(), first), "2.01");
        expect(gateway.put(sensor.topic(), first), "2.04");
        expect(gateway.publish(sensor, 2), "2.04");
        expect(gateway.put(sensor.topic(), first), "4.01 replay");

        await().untilAsserted(() -> assertThat(scrape())
                .containsEntry("roost_readings_total", 2.0)
                .containsEntry("roost_refusals_total{reason=\"replay\"}", 1.0)
                .containsEntry("roost_refusals_total{reason=\"bad-signature\"}", 0.0)
                .containsEntry("roost_devices", 1.0)
                .containsEntry("roost_waiting_message_bytes", 0.0));
        Map<String, Double> metrics = scrape();
        assertThat(List.of("verify_seconds_count", "verify_seconds_sum", "commit_seconds_count", "commit_seconds_sum"))
                .allMatch(name -> metrics.get("roost_" + name) > 0);
    }

    @Test
    void theManualNamesEveryMetric() throws IOException {
        assertThat(Files.readString(Path.of("../docs/operations.md")))
                .contains(scrape().keySet().stream()
                        .map(name -> "`" + name.replaceFirst("\\{.*", ""))
                        .toList());
    }
}
