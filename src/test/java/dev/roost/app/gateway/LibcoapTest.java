package dev.roost.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** libcoap's client, which shares no code with the gateway. */
@Tag("peers")
class LibcoapTest extends WithGateway {
    @TempDir
    Path folder;

    private Process start(Path output, String target, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of("coap-client-notls", "-o", output.toString()));
        command.addAll(List.of(options));
        command.add(target.startsWith("/") ? gateway.coapUri() + target : target);
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private byte[] run(String target, String... options) throws IOException {
        Path output = Files.createTempFile(folder, "out", "");
        assertThat(start(output, target, options).onExit().join().exitValue()).isZero();
        return Files.readAllBytes(output);
    }

    @Test
    void itDiscoversLooksUpAndReads() throws IOException, Refusal {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, "/temp", ("[{\"vs\":\"" + "x".repeat(5000) + "\"}]").getBytes(UTF_8));

        assertThat(LinkParser.parse(run("/.well-known/core?rt=core.rd-lookup-res")))
                .extracting(Link::target)
                .containsExactly("/rd-lookup/res");
        String topic = LinkParser.parse(run("/rd-lookup/res?rt=temperature&ep=" + sensor.identity))
                .get(0)
                .target();
        assertThat(TestGateway.parseJson(new String(run(topic), UTF_8))
                        .get(0)
                        .get("vs")
                        .asText())
                .hasSize(5000);
        assertThat(run(topic, "-A", "18", "-b", "64"))
                .isEqualTo(gateway.coap().get(sensor.topic(), 18).payload());
    }

    @Test
    void itUploadsASignedReadingInBlocks() throws IOException {
        TestSensor sensor = gateway.enroll();
        Path envelope = Files.write(
                folder.resolve("reading"),
                sensor.cose(sensor.topic(), ("[{\"vs\":\"" + "x".repeat(5000) + "\"}]").getBytes(UTF_8)));
        run(sensor.topic(), "-m", "put", "-t", "18", "-b", "128", "-f", envelope.toString());
        assertThat(gateway.sequences(sensor.identity)).containsExactly(2L);
    }

    @Test
    void itObservesSmallAndLargeReadings() throws IOException {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 20.5);
        Path output = Files.createFile(folder.resolve("notifications"));
        Process client = start(output, sensor.topic(), "-s", "60");
        try {
            await().until(() -> Files.readString(output).contains("20.5"));
            gateway.publish(sensor, "/temp", ("[{\"vs\":\"" + "y".repeat(3000) + "\"}]").getBytes(UTF_8));
            await().until(() -> Files.readString(output).contains("y".repeat(3000)));
            gateway.publish(sensor, 22.5);
            await().until(() -> Files.readString(output).contains("22.5"));
        } finally {
            client.destroyForcibly();
        }
    }
}
