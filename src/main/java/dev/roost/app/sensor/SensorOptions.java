package dev.roost.app.sensor;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Commands;
import dev.roost.app.client.ChannelEnd;
import dev.roost.app.client.ChannelOption;
import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.GatewayAddress;
import dev.roost.app.client.Notices;
import dev.roost.verifier.Identity;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command in which the sensor talks to a gateway. */
final class SensorOptions {
    private static final long LONGEST_LIFETIME_SECONDS = 0xffff_ffffL;

    @Mixin
    private StateOptions state = new StateOptions();

    @Option(
            names = "--gateway",
            paramLabel = "URI",
            converter = AddressConverter.class,
            description =
                    "The gateway's address; coaps:// is DTLS (default: the one from a handover, or coap://localhost:5683).")
    private @Nullable GatewayAddress gateway;

    @Mixin
    private ChannelOption channel = new ChannelOption();

    @Option(
            names = "--gateway-identity",
            paramLabel = "IDENTITY",
            description = "The gateway to trust (default: the first one that answered).")
    private @Nullable Identity gatewayIdentity;

    @Option(
            names = "--envelope",
            paramLabel = "KIND",
            description = "cose (default), jws, jws-json, jss, or none for unsigned readings in a channel.")
    private EnvelopeKind envelope = EnvelopeKind.COSE;

    @Option(
            names = "--lifetime",
            paramLabel = "DURATION",
            description = "How long the directory lists the sensor after its last message (default: 25h).")
    private @Nullable Duration lifetime;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "Give up on a message after this long (default: keep trying).")
    private @Nullable Duration timeout;

    /** What a command does with its sensor. */
    interface Task {
        void run(Sensor sensor) throws InterruptedException;
    }

    EnvelopeKind envelope() {
        return envelope;
    }

    /** Starts the sensor with the topics that the function makes of those it had last time, and takes any commands after the task. */
    void run(UnaryOperator<List<SensorTopic>> topics, CommandLine command, Task task) throws InterruptedException {
        if (lifetime != null && (lifetime.toSeconds() < 1 || lifetime.toSeconds() > LONGEST_LIFETIME_SECONDS)) {
            throw new CommandFailure("--lifetime is from 1s to 4294967295s");
        }
        if (timeout != null && timeout.isZero()) {
            throw new CommandFailure("--timeout must be above zero; leave it out to keep trying");
        }
        Sensor.Settings settings = new Sensor.Settings(
                envelope,
                Optional.ofNullable(gatewayIdentity),
                Optional.ofNullable(lifetime),
                Optional.ofNullable(timeout),
                Clock.systemUTC(),
                Pause.SLEEP);
        Consumer<String> notices = Notices.printedOn(command.getErr());
        try (SensorState opened = state.open(envelope);
                CoapConnection connection = connect(opened, address(opened, notices));
                Sensor sensor = new Sensor(opened, connection, settings, topics.apply(opened.topics()), notices)) {
            task.run(sensor);
            sensor.takeCommands(Actuator.printingOn(command.getOut()));
        }
    }

    private CoapConnection connect(SensorState opened, GatewayAddress address) {
        if (envelope == EnvelopeKind.NONE && !channel.isChosenFor(address)) {
            throw new CommandFailure("--envelope none needs a channel: --oscore, or a --gateway with coaps://");
        }
        return channel.connect(
                address, () -> new ChannelEnd(opened.key(), opened.trusted(Optional.ofNullable(gatewayIdentity))));
    }

    private GatewayAddress address(SensorState opened, Consumer<String> notices) {
        GatewayAddress fallback = opened.address().orElseGet(() -> GatewayAddress.parse("localhost"));
        if (gateway != null && opened.hasLeft(gateway)) {
            notices.accept("This sensor was handed over from " + gateway + ", and now talks to " + fallback + ".");
            return fallback;
        }
        return gateway == null ? fallback : gateway;
    }

    static final class AddressConverter implements CommandLine.ITypeConverter<GatewayAddress> {
        @Override
        public GatewayAddress convert(String text) throws Exception {
            return Commands.converter(GatewayAddress::parse).convert(text);
        }
    }

    /** Registering replaces all links, so publishing on a new topic must keep the old ones. */
    static UnaryOperator<List<SensorTopic>> adding(List<SensorTopic> needed) {
        return known -> {
            Map<String, SensorTopic> byPath = new LinkedHashMap<>();
            Stream.concat(known.stream(), needed.stream()).forEach(topic -> byPath.putIfAbsent(topic.path(), topic));
            return List.copyOf(byPath.values());
        };
    }
}
