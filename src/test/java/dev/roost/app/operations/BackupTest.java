package dev.roost.app.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.channels.Peer;
import dev.roost.app.client.Run;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    @TempDir
    Path folder;

    private TestGateway gateway;
    private Path backup;

    @BeforeEach
    void start() {
        gateway = TestGateway.in(folder);
        backup = folder.resolve("it's a backup?.zip");
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    private void backUp() {
        Run.roost("backup", backup, "--data", gateway.data()).exits(0);
    }

    private Run restore(String... flags) {
        return Run.roost(Stream.concat(Stream.of("restore", backup, "--data", gateway.data()), Stream.of(flags))
                .toArray());
    }

    private void loseTheDiskAndRestore(String... flags) throws IOException {
        gateway.stop();
        Backup.delete(gateway.data());
        restore(flags).exits(0);
        gateway.start();
    }

    private String replace() {
        gateway.stop();
        String report = restore("--replace").exits(0).out();
        assertThat(gateway.data()).isDirectoryNotContaining("glob:**/roost.db-*");
        gateway.start();
        return report;
    }

    private String state(TestSensor sensor) {
        return gateway.device(sensor.identity).path("state").asText();
    }

    @Test
    void trafficRecordedAfterTheBackupIsRefusedAndEachDeviceMeetsOneChallenge() throws IOException {
        Identity own = gateway.gateway().ed25519Identity();
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 1);
        backUp();
        byte[] registration = sensor.cose("/rd", sensor.links(TestGateway.TEMPERATURE));
        byte[] reading = sensor.cose(sensor.topic(), TestSensor.senml(2));
        assertThat(gateway.coap().request(Code.POST, "/rd", 18, registration).outcome())
                .isEqualTo("2.01");
        assertThat(gateway.put(sensor.topic(), reading).outcome()).isEqualTo("2.04");

        loseTheDiskAndRestore();
        gateway.restart();

        assertThat(gateway.gateway().ed25519Identity()).isEqualTo(own);
        assertThat(gateway.coap().request(Code.POST, "/rd", 18, registration).outcome())
                .isEqualTo("4.01 challenge");
        assertThat(gateway.put(sensor.topic(), reading).outcome()).isEqualTo("RST");
        String handle = sensor.handle;
        String met =
                "/rd?roost-echo=" + Base64Url.encode(gateway.register(sensor).echo());
        assertThat(gateway.register(sensor, met, TestGateway.TEMPERATURE).outcome())
                .isEqualTo("2.01");
        assertThat(sensor.handle).isEqualTo(handle);
        assertThat(gateway.put(sensor.topic(), reading).outcome()).isEqualTo("4.01 replay");
        assertThat(gateway.publish(sensor, 3).outcome()).isEqualTo("2.04");
        assertThat(gateway.register(sensor).outcome()).isEqualTo("2.01");
        assertThat(gateway.sequences(sensor.identity)).containsExactly(2L, 7L);
        assertThat(new Api(gateway).rows("/audit", "action")).first().isEqualTo("Restore a backup");
    }

    private TestSensor newcomer() {
        TestSensor sensor = new TestSensor();
        gateway.authorize(sensor.identity);
        Reply first = gateway.register(sensor);
        if (!first.outcome().equals("2.01")) {
            gateway.register(sensor, "/rd?roost-echo=" + Base64Url.encode(first.echo()), TestGateway.TEMPERATURE);
        }
        return sensor;
    }

    @Test
    void noHandleGoesToASecondDeviceEvenIfOneBackupIsRestoredTwice() throws IOException {
        backUp();
        List<String> handles = new ArrayList<>(List.of(newcomer().handle));
        loseTheDiskAndRestore();
        handles.add(newcomer().handle);
        replace();
        handles.add(newcomer().handle);
        assertThat(handles).doesNotHaveDuplicates().allMatch(handle -> handle.matches("\\w{1,4}"));
    }

    @Test
    void whatWasTakenBackSinceTheBackupDoesNotReturn() {
        TestSensor stolen = gateway.enroll();
        TestSensor valve = gateway.enroll();
        Api admin = new Api(gateway);
        Api leaked = admin.make("leaked", "admin");
        String commands = "/devices/" + valve.identity + "/commands";
        admin.send("POST", commands, "{\"name\":\"open\"}");
        backUp();
        TestSensor late = gateway.enroll();
        Identity kit = new TestSensor().identity;
        admin.send("POST", "/kits", "{\"identity\":\"" + kit + "\"}");
        admin.status("POST", "/kits/" + kit + "/revoke");
        gateway.revoke(stolen.identity);
        gateway.revoke(late.identity);

        assertThat(replace()).contains("that was here: 3.", "cancelled: 1.", "tokens revoked: 1.");

        assertThat(Stream.of(stolen, late, valve).map(this::state)).containsExactly("revoked", "revoked", "active");
        assertThat(admin.rows("/kits", "state")).containsExactly("revoked");
        assertThat(admin.rows(commands, "state")).containsExactly("cancelled");
        assertThat(leaked.status("GET", "/session")).isEqualTo(401);
    }

    @Test
    void rightsTakenAwaySinceTheBackupDoNotReturn() {
        TestSensor sensor = gateway.enroll();
        Identity application = new TestSensor().identity;
        Peer.grant(gateway, application, "\"read\":true,\"own\":true");
        backUp();
        Peer.grant(gateway, application, "\"read\":false,\"own\":false");
        gateway.http("PATCH", "/api/v1/devices/" + sensor.identity, "{\"signaturesRequired\":true}");

        replace();

        assertThat(gateway.http("GET", "/api/v1/applications", null).body()).contains("\"read\":false,\"own\":false");
        assertThat(gateway.device(sensor.identity).get("signaturesRequired").asBoolean())
                .isTrue();
    }

    @Test
    void tokensSurviveOnRequest() throws IOException {
        Api dashboard = new Api(gateway).make("dashboard", "read-only");
        backUp();
        loseTheDiskAndRestore("--keep-tokens");
        assertThat(dashboard.status("GET", "/session")).isEqualTo(200);
    }

    @Test
    void aBackupUnderTrafficIsPrivateAndHoldsAllThatWasAcknowledged() throws IOException {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 0);
        Run running = Run.roost("backup", backup, "--data", gateway.data());
        for (int i = 0; i < 100; i++) {
            assertThat(gateway.publish(sensor, i).outcome()).isEqualTo("2.04");
        }
        running.exits(0);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list()).hasSize(2);
        assertThat(Run.roost("backup", backup, "--data", gateway.data())
                        .exits(1)
                        .err())
                .contains("already exists");

        loseTheDiskAndRestore();
        long last = gateway.device(sensor.identity).get("sequence").asLong();
        assertThat(gateway.sequences(sensor.identity))
                .isNotEmpty()
                .isEqualTo(LongStream.rangeClosed(2, last).boxed().toList());
    }

    @Test
    void existingDataIsNeverLost() throws IOException {
        backUp();
        TestSensor later = gateway.enroll();
        assertThat(restore("--replace").exits(1).err()).contains("already using");
        gateway.stop();
        assertThat(restore().exits(1).err()).contains("--replace");

        byte[] whole = Files.readAllBytes(backup);
        byte[] flipped = whole.clone();
        flipped[whole.length / 2] ^= 1;
        for (byte[] bad :
                List.of(flipped, Arrays.copyOf(whole, whole.length / 2), Arrays.copyOf(whole, 150), new byte[9])) {
            Files.write(backup, bad);
            assertThat(restore("--replace").exits(1).err())
                    .containsPattern("damaged|not a backup")
                    .hasLineCount(1);
        }
        gateway.start();
        assertThat(state(later)).isEqualTo("active");

        Files.write(backup, whole);
        String aside = replace().replaceAll("(?s).* is in (.*)\\.\\s*", "$1");
        assertThat(state(later)).isEmpty();
        Files.delete(backup);
        Run.roost("backup", backup, "--data", aside).exits(0);
        replace();
        assertThat(state(later)).isEqualTo("active");
    }

    @Test
    void aRuinedDatabaseCanBeReplaced() throws IOException {
        TestSensor sensor = gateway.enroll();
        backUp();
        gateway.stop();
        Files.writeString(gateway.data().resolve("roost.db"), "ruined ".repeat(1000));
        assertThat(replace()).contains("cannot be read", "revoke them");
        assertThat(state(sensor)).isEqualTo("active");
    }

    @Test
    void anAdminCanDownloadABackup() throws Exception {
        TestSensor sensor = gateway.enroll();
        HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(gateway.httpUri() + "/api/v1/backup"))
                                .version(HttpClient.Version.HTTP_1_1)
                                .header("Authorization", "Bearer " + TestGateway.TOKEN)
                                .POST(HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.ofFile(backup));
        assertThat(new Api(gateway).rows("/audit", "action", "status")).first().isEqualTo("Take a backup|200");
        assertThat(gateway.data().resolve("backing-up")).doesNotExist();
        loseTheDiskAndRestore();
        assertThat(state(sensor)).isEqualTo("active");
    }
}
