package dev.roost.app.sensor;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code roost sensor identity}. */
@Command(name = "identity", description = "Print the sensor's identity, making its key if it has none.")
final class IdentityCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private StateOptions state = new StateOptions();

    @Override
    public void run() {
        requireNonNull(spec).commandLine().getOut().println(state.key().identity());
    }
}
