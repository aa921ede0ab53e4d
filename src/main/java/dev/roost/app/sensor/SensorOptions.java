package dev.roost.app.sensor;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.GatewayOption;
import dev.roost.app.client.Notices;
import dev.roost.verifier.Identity;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command in which the sensor talks to a gateway. */
final class SensorOptions {
    private static final long LONGEST_LIFETIME_SECONDS = 0xffff_ffffL;

    @Mixin
    private StateOptions state = new StateOptions();

    @Mixin
    private GatewayOption gateway = new GatewayOption();

    @Option(
            names = "--gateway-identity",
            paramLabel = "IDENTITY",
            description = "The gateway to trust (default: the first one that answered).")
    private @Nullable Identity gatewayIdentity;

    @Option(names = "--envelope", paramLabel = "KIND", description = "cose (default), jws, jws-json or jss.")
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

    /** Starts the sensor with the topics that the function makes of those it had last time. */
    void run(UnaryOperator<List<SensorTopic>> topics, PrintWriter err, Task task) throws InterruptedException {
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
        try (CoapConnection connection = gateway.connect();
                SensorState opened = state.open(envelope)) {
            task.run(new Sensor(opened, connection, settings, topics.apply(opened.topics()), Notices.printedOn(err)));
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
