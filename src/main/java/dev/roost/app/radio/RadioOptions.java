package dev.roost.app.radio;

import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import dev.roost.app.cli.CommandFailure;
import dev.roost.channel.GatewayKeys;
import dev.roost.coap.CoapListener;
import dev.roost.radio.Drop;
import dev.roost.radio.coap.RadioConnector;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.handshake.GatewayPairingKey;
import dev.roost.radio.handshake.Responder;
import dev.roost.radio.handshake.RsaKey;
import dev.roost.radio.link.Links;
import dev.roost.radio.link.RadioListener;
import dev.roost.radio.link.RadioSettings;
import dev.roost.radio.link.Tally;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Enrollment;
import dev.roost.store.Database;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The flags of {@code roost serve} for the radio, and what they start. */
public final class RadioOptions {
    private static final Logger LOG = LoggerFactory.getLogger(RadioOptions.class);
    private static final String PAIRING_KEY = "--radio-pairing-key";

    @Option(
            names = "--radio-port",
            paramLabel = "PORT",
            converter = Converters.Port.class,
            description = "Take IEEE 802.15.4 frames in ZEP on this UDP port, usually 17754; 0 takes a free one (off).")
    private @Nullable Integer port;

    @Option(
            names = "--radio-pan",
            paramLabel = "HEX",
            converter = Converters.Pan.class,
            description = "The PAN identifier (5253).")
    private int pan = MacAddress.DEFAULT_PAN;

    @Option(
            names = "--radio-min-level",
            paramLabel = "LEVEL",
            converter = Converters.Level.class,
            description = "The least frame security: none, enc, or mic-N or enc-mic-N with 32, 64 or 128 (mic-32).")
    private SecurityLevel minimum = SecurityLevel.MIC_32;

    @Option(
            names = PAIRING_KEY,
            paramLabel = "FILE",
            description = "Offer the identity-based exchange, with this key from 'roost radio authority'.")
    private @Nullable Path pairingKey;

    /** The parts of a gateway that the radio works with. */
    public record Host(
            Optional<InetAddress> bind,
            Database database,
            DeviceRegistry registry,
            Enrollment enrollment,
            GatewayKeys keys,
            CoapListener coap,
            MeterRegistry meters,
            Clock clock) {}

    /** Empty if the radio is off. */
    public Optional<RadioListener> start(Host host) {
        Links.endWithDevices(host.database, host.registry);
        if (port == null) {
            return Optional.empty();
        }
        InetSocketAddress address = new InetSocketAddress(host.bind.orElse(InetAddress.getLoopbackAddress()), port);
        Responder.Keys keys = new Responder.Keys(
                host.keys.ed25519(),
                host.keys.p256(),
                Suppliers.memoize(RsaKey::generate),
                Optional.ofNullable(pairingKey).map(file -> pairingKeyOf(host.keys, file)));
        Links links = new Links(host.database, host.registry, host.enrollment, host.keys.sealer());
        try {
            RadioListener radio = new RadioListener(new RadioSettings(address, pan, minimum), keys, links, host.clock);
            measure(radio.tally(), host.meters);
            host.coap.attach(new RadioConnector(radio), "coap");
            LOG.info(
                    "The radio takes ZEP on UDP port {} of {}, at {} or above",
                    radio.address().getPort(),
                    InetAddresses.toAddrString(address.getAddress()),
                    minimum);
            return Optional.of(radio);
        } catch (IOException e) {
            throw new CommandFailure(
                    "cannot listen for ZEP on UDP port " + port + ": " + e.getMessage()
                            + " (see --radio-port and --bind)",
                    e);
        }
    }

    private static GatewayPairingKey pairingKeyOf(GatewayKeys keys, Path file) {
        GatewayPairingKey key = KeyFiles.read(file, GatewayPairingKey::parse);
        if (!List.of(keys.ed25519().identity(), keys.p256().identity()).contains(key.identity())) {
            throw new CommandFailure(file + " was issued to " + key.identity() + ", but this gateway is "
                    + keys.p256().identity() + " (see " + PAIRING_KEY + ")");
        }
        return key;
    }

    private static void measure(Tally tally, MeterRegistry meters) {
        FunctionCounter.builder("roost.radio.frames", tally, Tally::frames)
                .description("Frames accepted on a link")
                .register(meters);
        FunctionCounter.builder("roost.radio.handshakes", tally, Tally::handshakes)
                .description("Link keys made")
                .register(meters);
        for (Drop reason : Drop.values()) {
            FunctionCounter.builder("roost.radio.drops", tally, now -> now.drops(reason))
                    .description("Frames, datagrams and handshakes dropped")
                    .tag("reason", reason.toString())
                    .register(meters);
        }
    }
}
