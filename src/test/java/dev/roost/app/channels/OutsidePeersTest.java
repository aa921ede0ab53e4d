package dev.roost.app.channels;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.channel.oscore.OscoreSecrets;
import dev.roost.verifier.internal.Curve;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stock clients that share no code with the gateway, from an address that must show that it receives. */
@Tag("peers")
class OutsidePeersTest extends WithChannels {
    private static final int IP_AND_UDP_BYTES = 28;

    @TempDir
    Path folder;

    @Override
    protected String[] flags() {
        return new String[] {"--exempt-networks", "none"};
    }

    private String libcoap(List<String> credentials, String target, String... options) throws Exception {
        return Program.run(
                folder,
                Stream.of(
                                List.of("coap-client-gnutls", "-B", "30"),
                                credentials,
                                List.of(options),
                                List.of(gateway.coapsUri() + target))
                        .flatMap(List::stream)
                        .toArray());
    }

    @Test
    void libcoapRegistersPublishesAndReadsWithARawKey() throws Exception {
        TestSensor sensor = new TestSensor(Curve.P256);
        gateway.authorize(sensor.identity);
        Path file = folder.resolve("key.pem");
        try (PemWriter pem = new PemWriter(Files.newBufferedWriter(file))) {
            pem.writeObject(new PemObject(
                    "EC PRIVATE KEY",
                    new ECPrivateKey(
                                    256,
                                    new BigInteger(1, sensor.key.secret()),
                                    new DERBitString(sensor.key.publicPoint().raw()),
                                    X9ObjectIdentifiers.prime256v1)
                            .getEncoded()));
        }
        List<String> key = List.of("-M", file.toString());
        String text = "x".repeat(3000);

        assertThat(libcoap(key, "/rd", "-m", "post", "-t", "40", "-e", "</temp>"))
                .isEmpty();
        assertThat(libcoap(
                        key,
                        sensor.topic(),
                        "-m",
                        "put",
                        "-t",
                        "110",
                        "-b",
                        "512",
                        "-e",
                        "[{\"vs\":\"" + text + "\"}]"))
                .isEmpty();

        assertThat(libcoap(key, sensor.topic())).contains(text);
        assertThat(gateway.history(sensor.identity))
                .extracting(item -> item.get("protection").asText())
                .containsExactly("dtls");
    }

    @Test
    void libcoapPublishesWithAPreSharedKey() throws Exception {
        TestSensor sensor = gateway.enroll();
        List<String> key = List.of("-u", sensor.identity.toString(), "-k", DtlsPeer.issueKey(gateway, sensor.identity));

        assertThat(libcoap(key, sensor.topic(), "-m", "put", "-t", "110", "-e", "[{\"v\":21.5}]"))
                .isEmpty();

        assertThat(values(sensor.identity)).containsExactly(21.5);
    }

    @Test
    void aiocoapShakesHandsBothWaysAndThenPublishesAndObserves() throws Exception {
        String python = System.getProperty("roost.python", "");
        assertThat(python)
                .as("-Droost.python, a Python with aiocoap and lakers")
                .isNotEmpty();
        TestSensor sensor = new TestSensor(Curve.P256);
        gateway.authorize(sensor.identity);

        String output = Program.run(
                folder,
                python,
                Path.of(requireNonNull(getClass().getResource("/channels/edhoc_peer.py"))
                        .toURI()),
                gateway.coapUri(),
                TestGateway.parseJson(
                                gateway.http("GET", "/api/v1/gateway", null).body())
                        .get("edhocCredential")
                        .asText(),
                sensor.pk(),
                HexFormat.of().formatHex(sensor.key.secret()));

        assertThat(output.lines())
                .containsSubsequence(
                        "combined, by-value",
                        "sequential, by-value",
                        "combined, by-key-id",
                        "sequential, by-key-id",
                        "blocks",
                        "observed");
        assertThat(gateway.history(sensor.identity))
                .hasSize(6)
                .extracting(item -> item.get("protection").asText())
                .containsOnly("oscore");
    }

    @Test
    void tsharkDecryptsRequestsResponsesAndNotifications() throws Exception {
        OscorePeer peer = open(new OscorePeer(gateway, gateway.enroll()));
        peer.publish(21.5);
        peer.observe(peer.sensor().topic());
        gateway.publish(peer.sensor(), 22.5);
        peer.next();
        OscoreSecrets secrets = peer.secrets;
        String context = Stream.of(
                        secrets.senderId().bytes(),
                        secrets.recipientId().bytes(),
                        secrets.masterSecret(),
                        secrets.masterSalt(),
                        new byte[0])
                .map(bytes -> '"' + HexFormat.of().formatHex(bytes) + '"')
                .collect(Collectors.joining(","));

        String output = Program.run(
                folder,
                "tshark",
                "-n",
                "-r",
                Files.write(folder.resolve("oscore.pcap"), capture(peer.wire)),
                "-o",
                "uat:oscore_contexts:" + context + ",\"AES-CCM-16-64-128 (CCM*)\"",
                "-T",
                "fields",
                "-E",
                "separator=;",
                "-e",
                "oscore.code",
                "-e",
                "oscore.opt.uri_path",
                "-e",
                "oscore.tag_check_failed",
                "-e",
                "json.value.number");

        String path = "ps,data," + peer.identity() + ",temp";
        assertThat(output.lines().filter(line -> line.contains(";")))
                .satisfiesExactly(
                        put -> assertThat(put).isEqualTo("3;" + path + ";;21.5"),
                        created -> assertThat(created).isEqualTo("65;;;"),
                        observe -> assertThat(observe).isEqualTo("1;" + path + ";;"),
                        first -> assertThat(first).startsWith("69;;;").contains("21.5"),
                        notification ->
                                assertThat(notification).startsWith("69;;;").contains("22.5"));
    }

    /** A pcap file of raw IPv4, with the gateway on the port that tshark knows. */
    private static byte[] capture(List<Message> messages) {
        ByteBuffer file = ByteBuffer.allocate(1 << 14);
        file.put(HexFormat.of().parseHex("a1b2c3d4" + "00020004" + "0000000000000000" + "0000ffff" + "00000065"));
        for (Message message : messages) {
            byte[] datagram =
                    message instanceof Request ? new UdpDataSerializer().getByteArray(message) : message.getBytes();
            int length = IP_AND_UDP_BYTES + datagram.length;
            file.putLong(0).putInt(length).putInt(length);
            file.putShort((short) 0x4500)
                    .putShort((short) length)
                    .put(HexFormat.of().parseHex("0000000040110000" + "7f000001" + "7f000001"));
            file.putInt(message instanceof Request ? (40_000 << 16) | 5683 : (5683 << 16) | 40_000);
            file.putShort((short) (8 + datagram.length)).putShort((short) 0).put(datagram);
        }
        return Arrays.copyOf(file.array(), file.position());
    }
}
