package dev.roost.app.verify;

import dev.roost.app.cli.CommandFailure;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost verify}. */
@Command(
        name = "verify",
        description = "Checks a saved reading or registration, with no gateway, and explains a failure.",
        sortOptions = false)
public final class VerifyCommand implements Callable<Integer> {
    private static final int MAX_FILE_BYTES = 1 << 20;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The envelope, as it was sent or in hex; - is standard input.")
    private String file = "-";

    @Mixin
    private Expectations expectations = new Expectations();

    @Override
    public Integer call() {
        Report report = new Report(spec.commandLine().getOut());
        return new Examination(expectations, report, Clock.systemUTC()).passes(read()) ? 0 : 1;
    }

    private byte[] read() {
        try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
            byte[] saved = in.readNBytes(MAX_FILE_BYTES + 1);
            if (saved.length > MAX_FILE_BYTES) {
                throw new CommandFailure(file + " has more than 1 MiB, so it is not one envelope");
            }
            return saved;
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + e.getMessage(), e);
        }
    }
}
