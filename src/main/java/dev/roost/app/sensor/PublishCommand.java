package dev.roost.app.sensor;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Terminal;
import dev.roost.directory.link.Attribute;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost sensor publish}. */
@Command(name = "publish", description = "Sign and send values, once or at an interval.")
final class PublishCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(
            paramLabel = "TOPIC=VALUE",
            arity = "1..*",
            description = "A number, true, false or text, such as temp=21.5 or door/open=true.")
    private List<String> assignments = new ArrayList<>();

    @Option(names = "--every", paramLabel = "DURATION", description = "Send the values again at this interval.")
    private @Nullable Duration every;

    @Option(names = "--count", paramLabel = "N", description = "Stop after this many readings.")
    private @Nullable Long count;

    @Mixin
    private UnitOption units = new UnitOption();

    @Mixin
    private SensorOptions options = new SensorOptions();

    private long dropped;

    @Override
    public Integer call() throws InterruptedException {
        if (count != null && count < 1) {
            throw new CommandFailure("--count must be at least 1");
        }
        List<Measurement> measurements = measurements();
        List<SensorTopic> topics = measurements.stream()
                .map(value -> SensorTopic.parse(value.name()))
                .toList();
        CommandLine command = requireNonNull(spec).commandLine();
        options.run(SensorOptions.adding(topics), command, sensor -> publish(sensor, measurements, command));
        return dropped == 0 ? 0 : 1;
    }

    private void publish(Sensor sensor, List<Measurement> measurements, CommandLine command)
            throws InterruptedException {
        long readings = count != null ? count : every != null ? Long.MAX_VALUE : measurements.size();
        Stopwatch round = Stopwatch.createStarted();
        for (long sent = 0; sent < readings; sent++) {
            int index = (int) (sent % measurements.size());
            if (every != null && index == 0 && sent > 0) {
                Pause.SLEEP.take(every.minus(round.elapsed()));
                round.reset().start();
            }
            Measurement measurement = measurements.get(index);
            String path = "/" + measurement.name();
            Delivery delivery = sensor.publish(path, List.of(measurement));
            if (delivery instanceof Delivery.Stored stored) {
                command.getOut()
                        .println("Stored " + TopicPaths.target(sensor.identity(), path) + " as number "
                                + stored.sequence() + ".");
            } else if (delivery instanceof Delivery.StoredBare) {
                command.getOut()
                        .println("Stored " + TopicPaths.target(sensor.identity(), path) + " with no signature.");
            } else if (delivery instanceof Delivery.Dropped refusal) {
                dropped++;
                command.getErr()
                        .println(Terminal.plain("roost: dropped the reading for " + path + ": " + refusal.cause()));
            }
            sensor.takeCommands(Actuator.printingOn(command.getOut()));
        }
    }

    private List<Measurement> measurements() {
        List<Attribute> pairs = assignments.stream().map(Attribute::fromQuery).toList();
        Map<String, String> unitOf =
                units.among(pairs.stream().map(pair -> name(pair.name())).toList(), PublishCommand::name);
        List<Measurement> measurements = new ArrayList<>();
        for (Attribute pair : pairs) {
            String name = name(pair.name());
            if (pair.text().isBlank()) {
                throw new CommandFailure(Quote.of(pair.name()) + " has no value; write TOPIC=VALUE, such as temp=21.5");
            }
            Measurement measurement = new Measurement(
                    name,
                    Measurement.Value.parse(pair.text().strip(), "'note=\"3 open\"' (a unit goes in --unit)"),
                    unitOf.getOrDefault(name, ""),
                    Optional.empty());
            options.envelope().objection(List.of(measurement)).ifPresent(objection -> {
                throw new CommandFailure(objection);
            });
            measurements.add(measurement);
        }
        return measurements;
    }

    private static String name(String topic) {
        try {
            return SensorTopic.parse(topic).path().substring(1);
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
    }
}
