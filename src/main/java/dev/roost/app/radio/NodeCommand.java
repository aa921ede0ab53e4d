package dev.roost.app.radio;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.Notices;
import dev.roost.app.sensor.SensorState;
import dev.roost.channel.IdentityKey;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.handshake.Exchange;
import dev.roost.radio.handshake.NodeCredentials;
import dev.roost.radio.handshake.NodePairingKey;
import dev.roost.radio.node.Negotiation;
import dev.roost.radio.node.SimulatedRadio;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Quote;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code roost radio node}. */
@Command(
        name = "node",
        description =
                "Be a sensor's radio: negotiate a link key, and carry CoAP from a local port as protected frames.")
final class NodeCommand implements Callable<Integer> {
    @Option(
            names = "--radio",
            paramLabel = "HOST[:PORT]",
            converter = Converters.ZepAddress.class,
            description = "The gateway's ZEP address (default: localhost:17754).")
    private HostAndPort radio = Converters.localZep();

    @Option(
            names = "--radio-pan",
            paramLabel = "HEX",
            converter = Converters.Pan.class,
            description = "The PAN identifier (default: 5253).")
    private int pan = MacAddress.DEFAULT_PAN;

    @Option(
            names = "--local-port",
            paramLabel = "PORT",
            converter = Converters.Port.class,
            description = "The loopback port for the sensor's CoAP; 0 takes a free one (default: 5685).")
    private int localPort = 5685;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "The folder of 'roost sensor', whose key proves the node (default: ./roost-sensor).")
    private Path state = Path.of("roost-sensor");

    @Option(names = "--exchange", paramLabel = "NAME", description = "ecdh (default), rsa or identity.")
    private Exchange.Family family = Exchange.Family.ECDH;

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            converter = Converters.Level.class,
            description = "The frame security to ask for (default: enc-mic-32).")
    private SecurityLevel level = SecurityLevel.ENC_MIC_32;

    @Option(
            names = "--pairing-key",
            paramLabel = "FILE",
            description = "The node's key from 'roost radio authority', for --exchange identity.")
    private @Nullable Path pairingKey;

    @Option(
            names = "--gateway-identity",
            paramLabel = "IDENTITY",
            description = "The gateway to trust (default: the first one that answers).")
    private @Nullable Identity gatewayIdentity;

    @Option(
            names = "--wireshark",
            paramLabel = "DIR",
            description =
                    "Write each link key here, as a configuration folder with which Wireshark decrypts the frames.")
    private @Nullable Path wireshark;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        CommandLine command = requireNonNull(spec).commandLine();
        NodeCredentials node = credentials();
        InetSocketAddress gateway = new InetSocketAddress(radio.getHost(), radio.getPort());
        if (gateway.isUnresolved()) {
            throw new CommandFailure("cannot find the gateway's host " + Quote.of(radio.getHost()));
        }
        try (DatagramSocket local = listen();
                SimulatedRadio air = new SimulatedRadio(gateway, datagram -> {})) {
            new Bridge(local, air, node, pan, Notices.printedOn(command.getErr())).run(link -> {
                if (wireshark != null) {
                    WiresharkKeys.write(wireshark, link, pan, Negotiation.extendedAddress(node.identity()));
                }
                command.getOut()
                        .printf(
                                "Linked to %s by %s at %s, as node %04x. The sensor's gateway is coap://%s:%d%n",
                                link.peer(),
                                family,
                                link.suite().level(),
                                link.shortAddress(),
                                InetAddresses.toUriString(local.getLocalAddress()),
                                local.getLocalPort());
            });
        } catch (IOException e) {
            throw new CommandFailure("cannot reach " + radio + ": " + e.getMessage(), e);
        }
        return 0;
    }

    private DatagramSocket listen() {
        try {
            return new DatagramSocket(localPort, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new CommandFailure(
                    "cannot listen on UDP port " + localPort + ": " + e.getMessage() + " (see --local-port)", e);
        }
    }

    private NodeCredentials credentials() {
        if ((family == Exchange.Family.IDENTITY) == (pairingKey == null)) {
            throw new CommandFailure("--exchange identity and --pairing-key go together");
        }
        NodeCredentials node;
        try (SensorState sensor = SensorState.open(state, Curve.ED25519)) {
            node = NodeCredentials.of(IdentityKey.of(sensor.key()), family, level);
        }
        Curve curve = node.key().curve();
        if (pairingKey != null) {
            NodePairingKey issued = KeyFiles.read(pairingKey, NodePairingKey::parse);
            if (!issued.identity().equals(node.identity())) {
                throw new CommandFailure(pairingKey + " was issued to " + issued.identity() + ", but the sensor in "
                        + state + " is " + node.identity());
            }
            node = node.with(issued);
        } else if (curve != Curve.ED25519 && curve != Curve.P256) {
            throw new CommandFailure(family + " needs a sensor with a key on Ed25519 or P-256, not " + curve);
        }
        return gatewayIdentity == null ? node : node.trusting(gatewayIdentity);
    }
}
