package dev.roost.app.radio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.Ports;
import dev.roost.app.testing.TestGateway;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.frame.Zep;
import dev.roost.radio.node.Negotiation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class TsharkTest {
    @TempDir
    private Path folder;

    @Test
    void tsharkAuthenticatesAndDissectsEverySecuredLevelDownToCoap() throws Exception {
        int port = Ports.next();
        Path profile = Files.createDirectory(folder.resolve("profile"));
        List<byte[]> capture = new ArrayList<>();
        // Level 4 comes first: having no MIC, it would open under any earlier key.
        List<SecurityLevel> levels = List.copyOf(EnumSet.complementOf(EnumSet.of(SecurityLevel.NONE)));
        try (TestGateway gateway = TestGateway.in(folder, "--radio-port", "" + port, "--radio-min-level", "none")) {
            for (SecurityLevel level : levels) {
                try (TestNode node = new TestNode(gateway, port, level)) {
                    node.register();
                    node.air.send(node.smallestReading());
                    capture.addAll(node.capture);
                    addKeys(node, profile);
                }
            }
        }
        byte[] last = Zep.parse(capture.get(capture.size() - 1)).frame();
        last[last.length - 1] ^= 1;
        capture.add(new Zep(26, last).encode());

        List<String> lines = dissect(capture, profile);

        assertThat(lines).hasSameSizeAs(capture);
        assertThat(lines.get(lines.size() - 1)).as("a changed MIC has no key").startsWith("0x07;1;;");
        List<String> sound = lines.subList(0, lines.size() - 1);
        for (SecurityLevel level : levels) {
            String authentic = "0x0" + level.number() + ";1;" + levels.indexOf(level) + ";";
            assertThat(sound.stream().filter(line -> line.startsWith("0x0" + level.number())))
                    .as("%s: a right FCS, key and UDP checksum, around POST, 2.01 and PUT", level)
                    .allMatch(line -> line.startsWith(authentic))
                    .containsSubsequence(authentic + "1;2", authentic + "1;65", authentic + "1;3");
        }
    }

    private void addKeys(TestNode node, Path profile) throws IOException {
        Path own = folder.resolve("own");
        WiresharkKeys.write(
                own, node.link.agreement(), MacAddress.DEFAULT_PAN, Negotiation.extendedAddress(node.sensor.identity));
        for (String table : List.of("ieee802154_keys", "802154_addresses")) {
            Files.write(
                    profile.resolve(table),
                    Files.readAllBytes(own.resolve(table)),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        }
    }

    private List<String> dissect(List<byte[]> capture, Path profile) throws Exception {
        Files.write(
                folder.resolve("dump"),
                capture.stream()
                        .map(datagram -> "000000 " + HexFormat.ofDelimiter(" ").formatHex(datagram))
                        .toList());
        run(profile, "text2pcap -q -u 17754,17754 dump capture");
        return run(
                profile,
                "tshark -n -r capture -o udp.check_checksum:TRUE -T fields -E separator=; -E occurrence=l -e wpan.aux_sec.sec_level -e wpan.fcs_ok -e wpan.key_number -e udp.checksum.status -e coap.code");
    }

    private List<String> run(Path profile, String command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command.split(" ", -1))
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().put("WIRESHARK_CONFIG_DIR", profile.toString());
        assertThat(builder.start().waitFor())
                .as("%s", Files.readString(folder.resolve("err")))
                .isZero();
        return Files.readAllLines(folder.resolve("out"));
    }
}
