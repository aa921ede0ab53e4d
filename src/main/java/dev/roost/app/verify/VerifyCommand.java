package dev.roost.app.verify;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.Identity;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost verify}. */
@Command(
        name = "verify",
        description = "Checks a saved reading, registration or history, with no gateway, and explains a failure.",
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

    @Option(
            names = "--history",
            paramLabel = "IDENTITY",
            description = "Audit FILE as this device's readings, saved with 'roost history --signed'.")
    private @Nullable Identity historyOf;

    @Option(
            names = "--skip-unsigned",
            description = "With --history: only count the readings that came unsigned through a channel.")
    private boolean skipUnsigned;

    @Override
    public Integer call() {
        Report report = new Report(spec.commandLine().getOut());
        if (historyOf != null) {
            return audit(new Audit(historyOf, expectations.weakCurves, skipUnsigned, report)) ? 0 : 1;
        }
        return new Examination(expectations, report, Clock.systemUTC()).passes(read()) ? 0 : 1;
    }

    private boolean audit(Audit audit) {
        try (InputStream in = open()) {
            SavedHistory.read(in, audit::check);
            return audit.conclude();
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + e.getMessage(), e);
        }
    }

    private InputStream open() throws IOException {
        return file.equals("-") ? System.in : new FileInputStream(file);
    }

    private byte[] read() {
        try (InputStream in = open()) {
            byte[] saved = in.readNBytes(MAX_FILE_BYTES + 1);
            if (SavedHistory.looksLike(saved)) {
                throw new CommandFailure(
                        file + " is a history; audit it with --history and the identity on the device's label");
            }
            if (saved.length > MAX_FILE_BYTES) {
                throw new CommandFailure(file + " has more than 1 MiB, so it is not one envelope");
            }
            return saved;
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + e.getMessage(), e);
        }
    }
}
