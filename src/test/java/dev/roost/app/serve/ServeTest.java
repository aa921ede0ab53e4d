package dev.roost.app.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import dev.roost.app.Main;
import dev.roost.app.cli.Commands;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.RoostProcess;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.store.StoreException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ServeTest {
    @TempDir
    Path folder;

    private Settings settings(String... more) {
        return Settings.of(Stream.concat(
                        Stream.of("--data", folder.resolve("data").toString(), "--coap-port", "0", "--http-port", "0"),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    /** Runs a serve that cannot start, as a user would, and returns all that it printed. */
    private String failure(String... flags) {
        Map<String, String> defaults = Map.of(
                "ROOST_DATA",
                folder.resolve("data").toString(),
                "ROOST_BIND",
                "127.0.0.1",
                "ROOST_COAP_PORT",
                "0",
                "ROOST_HTTP_PORT",
                "0");
        try (RoostProcess process = new RoostProcess(
                folder,
                defaults,
                Stream.concat(Stream.of("serve"), Stream.of(flags)).toList())) {
            assertThat(process.awaitExit()).isEqualTo(1);
            assertThat(process.output()).hasLineCount(1);
            return process.output();
        }
    }

    @Test
    void theFirstStartSaysWhereEverythingIsAndKeepsItPrivate() throws IOException {
        try (RoostProcess process = new RoostProcess(
                        folder,
                        Map.of("ROOST_COAP_PORT", "0", "ROOST_ENROLLMENT", "open", "ROOST_CHALLENGE", "1"),
                        List.of("serve", "--bind", "127.0.0.1", "--http-port", "0"));
                RawClient client = new RawClient(Integer.parseInt(process.awaitMatch("coap://127.0.0.1:(\\d+)\\s")))) {
            Path token = Path.of(process.awaitMatch("Admin token +(\\S+)\\s"));
            assertThat(process.output())
                    .containsPattern("http://127.0.0.1:\\d+")
                    .containsPattern("[0-9a-f]{32} \\(Ed25519")
                    .containsPattern("[0-9a-f]{32} \\(P-256")
                    .doesNotContain(Files.readString(token).strip());
            TestSensor sensor = new TestSensor();
            assertThat(client.request(Code.POST, "/rd", 18, sensor.cose("/rd", sensor.links("</a>")))
                            .outcome())
                    .isEqualTo("4.01 challenge");

            assertThat(folder.resolve("Californium3.properties")).doesNotExist();
            try (Stream<Path> files = Files.walk(folder.resolve("roost-data"))) {
                assertThat(files)
                        .hasSizeGreaterThan(5)
                        .allSatisfy(
                                file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                                        .as("%s", file)
                                        .endsWith("------"));
            }
        }
    }

    @Test
    void aTakenPortGetsOneLine() throws IOException {
        try (DatagramSocket udp = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                ServerSocket tcp = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(failure("--coap-port", "" + udp.getLocalPort()))
                    .contains("CoAP on UDP port " + udp.getLocalPort(), "in use");
            assertThat(failure("--http-port", "" + tcp.getLocalPort()))
                    .contains("HTTP on TCP port " + tcp.getLocalPort(), "in use");
            assertThatThrownBy(() -> Gateway.start(settings("--coap-port=" + udp.getLocalPort())))
                    .hasMessageContaining("port");
        }
    }

    @Test
    void aFolderThatCannotBeWrittenOrIsInUseGetsOneLine() throws IOException {
        assertThat(failure(
                        "--data",
                        Files.createFile(folder.resolve("file")).resolve("data").toString()))
                .contains("cannot write to the folder");
        try (TestGateway first = TestGateway.in(folder)) {
            assertThat(failure()).contains("another gateway is already using the folder");
            assertThat(first.publish(first.enroll(), 1).outcome()).isEqualTo("2.01");
        }
    }

    @Test
    void aWipedDatabaseIsNotSilentlyReplaced() throws IOException {
        TestGateway.in(folder).close();
        Files.delete(folder.resolve("data/roost.db"));
        assertThatThrownBy(() -> TestGateway.in(folder))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("missing or empty");
    }

    @Test
    void byDefaultCoapAnswersOnIpv4AndIpv6AtTheAddressReachedAndHttpStaysOnLoopback() {
        try (Gateway gateway = Gateway.start(settings("--enrollment", "open"))) {
            assertThat(gateway.httpAddress().getAddress().isLoopbackAddress()).isTrue();
            TestSensor sensor = new TestSensor();
            for (String host : List.of("127.0.0.1", "[::1]")) {
                try (RawClient client =
                        new RawClient(new InetSocketAddress(InetAddresses.forUriString(host), gateway.coapPort()))) {
                    assertThat(client.request(Code.POST, "/rd", 18, sensor.cose("/rd", sensor.links("</temp>")))
                                    .outcome())
                            .isEqualTo("2.01");
                    assertThat(client.get("/rd-lookup/res").targets())
                            .containsExactly("coap://" + host + ":" + gateway.coapPort() + sensor.topic());
                }
            }
        }
    }

    @Test
    void aPublicAddressAndASmallerWindowTakeEffect() {
        try (TestGateway gateway =
                TestGateway.in(folder, "--public-address", "gateway.example:61616", "--window", "2")) {
            TestSensor sensor = gateway.enroll();
            assertThat(gateway.coap().get("/rd-lookup/res").targets())
                    .containsExactly("coap://gateway.example:61616" + sensor.topic());
            assertThat(gateway.put(sensor.topic(), sensor.cose(sensor.topic(), TestSensor.senml(1), 4, 8))
                            .outcome())
                    .isEqualTo("RST");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ROOST_COAP_PORT|70000|from 0 to 65535",
                "ROOST_WINDOW|0|from 1",
                "ROOST_MAX_AGE|300|s, m, h or d",
                "ROOST_ENROLLMENT|maybe|allowlist",
                "ROOST_CHALLENGE|maybe|true or false",
                "ROOST_PUBLIC_ADDRESS|a b|not a host"
            })
    void aBadValueInTheEnvironmentIsNamed(String variable, String value, String cause) {
        StringWriter errors = new StringWriter();
        int status = Main.commandLine(Map.of(variable, value))
                .setErr(new PrintWriter(errors))
                .execute("serve");
        assertThat(status).isEqualTo(2);
        assertThat(errors.toString()).hasLineCount(1).containsIgnoringCase(cause);
    }

    @Test
    void aFlagWinsOverItsVariableAndASwitchStaysOnWhenBothAreGiven() {
        Settings settings = new Settings();
        CommandLine command = new CommandLine(CommandLine.Model.CommandSpec.wrapWithoutInspection((Runnable) () -> {}))
                .addMixin("settings", settings);
        Commands.configure(
                        command,
                        Map.of(
                                "ROOST_WINDOW",
                                "5",
                                "ROOST_CHALLENGE",
                                "true",
                                "ROOST_MULTICAST",
                                "YES",
                                "ROOST_ALLOW_UNSIGNED",
                                "false",
                                "ROOST_MAX_AGE",
                                "1.5h"))
                .execute("--window", "7", "--challenge");
        assertThat(settings.multicast).isTrue();
        assertThat(settings.window).isEqualTo(7);
        assertThat(settings.challenge).isTrue();
        assertThat(settings.allowUnsigned).isFalse();
        assertThat(settings.maxAge).isEqualTo(Duration.ofMinutes(90));
    }
}
