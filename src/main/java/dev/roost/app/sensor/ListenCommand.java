package dev.roost.app.sensor;

import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.CommandFailure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code roost sensor listen}. */
@Command(name = "listen", description = "Ask for commands without publishing, and print each as a line of JSON.")
final class ListenCommand implements Callable<Integer> {
    /** A registration needs a link, to carry the key. */
    private static final List<SensorTopic> IF_NO_TOPICS = List.of(SensorTopic.parse("actuator"));

    @Spec
    private @Nullable CommandSpec spec;

    @Option(names = "--every", paramLabel = "DURATION", description = "How often to ask (default: 10s).")
    private Duration every = Duration.ofSeconds(10);

    @Option(names = "--once", description = "Take the commands that wait now, and exit.")
    private boolean once;

    @Mixin
    private SensorOptions options = new SensorOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (every.isZero()) {
            throw new CommandFailure("--every must be above zero");
        }
        CommandLine command = requireNonNull(spec).commandLine();
        Actuator actuator = Actuator.printingOn(command.getOut());
        options.run(known -> known.isEmpty() ? IF_NO_TOPICS : known, command, sensor -> {
            boolean trusted = sensor.askForCommands(actuator);
            while (!once) {
                Pause.SLEEP.take(every);
                sensor.askForCommands(actuator);
            }
            if (!trusted) {
                throw new CommandFailure("no trusted answer came, so commands may still be waiting");
            }
        });
        return 0;
    }
}
