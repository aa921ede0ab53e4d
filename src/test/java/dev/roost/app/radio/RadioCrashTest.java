package dev.roost.app.radio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.Ports;
import dev.roost.app.testing.TestGateway;
import dev.roost.radio.Drop;
import dev.roost.radio.frame.SecurityLevel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RadioCrashTest {
    @Test
    void aOneFrameReadingIsStoredAndItsReplayAfterSigkillIsDropped(@TempDir Path folder) throws Exception {
        int port = Ports.next();
        try (TestGateway gateway = TestGateway.asProcess(folder, "--radio-port", "" + port);
                TestNode node = new TestNode(gateway, port, SecurityLevel.ENC_MIC_32)) {
            node.register();
            List<byte[]> reading = node.smallestReading();
            assertThat(reading).hasSize(1);
            node.air.send(reading);
            await().untilAsserted(() ->
                    assertThat(gateway.sequences(node.sensor.identity)).containsExactly(2L));

            gateway.kill();
            gateway.start();
            node.air.send(reading);

            // The node takes this answer only if the gateway's own counter has gone on from where it was.
            assertThat(node.request(gateway.coap().message(Code.GET, node.sensor.topic()))
                            .value())
                    .isEqualTo(21.5);
            assertThat(gateway.http("GET", "/metrics", null).body())
                    .contains(
                            "roost_radio_drops_total{reason=\"replay\"} 1.0",
                            "roost_radio_frames_total 1.0",
                            "roost_radio_handshakes_total 0.0");
        }
    }

    @Test
    void theManualNamesEveryReason() throws IOException {
        assertThat(Files.readString(Path.of("../docs/radio.md")))
                .contains(Arrays.stream(Drop.values())
                        .map(reason -> "`" + reason + "`")
                        .toList());
    }
}
