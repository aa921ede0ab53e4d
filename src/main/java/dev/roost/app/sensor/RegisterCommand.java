package dev.roost.app.sensor;

import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost sensor register}. */
@Command(name = "register", description = "Register the sensor's topics, waiting until it is authorized.")
final class RegisterCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(
            paramLabel = "TOPIC[=TYPE]",
            converter = SensorTopic.Converter.class,
            description = "All of its topics, such as temp=temperature door/open (default: those it had).")
    private List<SensorTopic> topics = new ArrayList<>();

    @Mixin
    private SensorOptions options = new SensorOptions();

    @Override
    public Integer call() throws InterruptedException {
        CommandLine command = requireNonNull(spec).commandLine();
        options.run(known -> topics.isEmpty() ? known : topics, command, sensor -> {
            Registration registration = sensor.register();
            if (registration instanceof Registration.Paired paired) {
                command.getOut()
                        .println("Registered " + sensor.identity() + " at /rd/" + paired.handle() + " with the gateway "
                                + paired.gateway() + ".");
            } else if (registration instanceof Registration.Unverified unverified) {
                throw new CommandFailure(
                        "the registration was accepted, but its answer is not trusted: " + unverified.cause());
            }
        });
        return 0;
    }
}
