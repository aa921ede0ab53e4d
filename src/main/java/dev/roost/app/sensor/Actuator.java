package dev.roost.app.sensor;

import dev.roost.app.cli.Terminal;
import dev.roost.app.command.InstructionJson;
import dev.roost.verifier.internal.SignedCommand;
import java.io.PrintWriter;
import java.util.Optional;

/** What a sensor's commands act on. It gets each at most once, after the command's number is on disk. */
@FunctionalInterface
public interface Actuator {
    /** Returns why the command failed, in a few words, or empty if it is done. */
    Optional<String> carryOut(SignedCommand command);

    /** Prints each command as a line of JSON. */
    static Actuator printingOn(PrintWriter out) {
        return command -> {
            out.println(Terminal.plain(InstructionJson.of(command.number(), command.instruction())
                    .put("expiresAt", command.expiry().toString())
                    .toString()));
            return out.checkError() ? Optional.of("the sensor cannot write its output") : Optional.empty();
        };
    }
}
