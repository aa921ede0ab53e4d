package dev.roost.app.channels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.client.Run;
import dev.roost.app.operations.Backup;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.channel.coap.dtls.DtlsClient;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.RegistrationAnswer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A gateway whose private keys are in SoftHSM. */
@Tag("peers")
class HardwareKeysTest {
    private static final String PIN = "123456";

    @Test
    void itAnswersRegistrationsAndHandshakesAlsoAfterARestartAndARestore(@TempDir Path folder) throws Exception {
        Files.writeString(
                Path.of(System.getenv("SOFTHSM2_CONF")),
                "directories.tokendir = " + Files.createDirectory(folder.resolve("tokens")) + "\n");
        Program.run(
                folder, "softhsm2-util", "--init-token", "--free", "--label", "roost", "--pin", PIN, "--so-pin", PIN);
        String[] flags = {"--pkcs11-library", "/usr/lib/softhsm/libsofthsm2.so"};
        try (TestGateway gateway = TestGateway.with(Map.of("ROOST_PKCS11_PIN", PIN), folder, flags)) {
            Map<Curve, Identity> identities = Map.of(
                    Curve.ED25519,
                    gateway.gateway().ed25519Identity(),
                    Curve.P256,
                    gateway.gateway().p256Identity());
            assertServes(gateway, identities);
            assertThat(gateway.data()).isDirectoryNotContaining("glob:**.pem");
            TestSensor sensor = gateway.enroll();
            OscorePeer sleeper = new OscorePeer(gateway, sensor);
            String key = DtlsPeer.issueKey(gateway, sensor.identity);

            gateway.restart();
            assertThat(sleeper.publish(1).outcome()).isEqualTo("2.01");

            Path backup = folder.resolve("backup.zip");
            Run.roost("backup", backup, "--data", gateway.data()).exits(0);
            gateway.stop();
            Backup.delete(gateway.data());
            Run.roost("restore", backup, "--data", gateway.data()).exits(0);
            assertThatThrownBy(() -> gateway.restartWith()).hasMessageContaining("--pkcs11-library");
            gateway.restartWith(flags);

            assertServes(gateway, identities);
            assertThatThrownBy(() -> sleeper.publish(2))
                    .as("its numbers may have gone back")
                    .hasMessageContaining("Security context not found");
            try (Peer peer = new DtlsPeer(
                    gateway, sensor, DtlsPeer.withPreSharedKey(sensor.identity.toString(), key), gateway.coapsPort())) {
                assertThat(peer.publish(3).outcome()).isEqualTo("2.04");
            }
        }
    }

    private static void assertServes(TestGateway gateway, Map<Curve, Identity> identities) throws Exception {
        for (Map.Entry<Curve, Identity> own : identities.entrySet()) {
            TestSensor sensor = new TestSensor(own.getKey());
            gateway.authorize(sensor.identity);
            Reply answer = gateway.register(sensor);
            if (answer.outcome().equals("4.01 challenge")) {
                answer = gateway.register(
                        sensor, "/rd?roost-echo=" + Base64Url.encode(answer.echo()), TestGateway.TEMPERATURE);
            }
            assertThat(RegistrationAnswer.open(
                                    answer.payload(), new Binding(sensor.identity, answer.location(), sensor.sequence))
                            .gatewayIdentity())
                    .isEqualTo(own.getValue());
            try (DtlsPeer dtls = new DtlsPeer(gateway, sensor);
                    Peer oscore = new OscorePeer(gateway, sensor)) {
                assertThat(DtlsClient.peerOf(dtls.session)).isEqualTo(own.getValue());
                assertThat(dtls.publish(1).outcome()).isEqualTo("2.01");
                assertThat(oscore.publish(2).outcome()).isEqualTo("2.04");
            }
        }
    }
}
