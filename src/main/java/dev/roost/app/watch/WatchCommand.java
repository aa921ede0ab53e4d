package dev.roost.app.watch;

import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.GatewayOption;
import dev.roost.app.client.Notices;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.Verifier;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost watch}. */
@Command(name = "watch", description = "Print devices' readings, checking every signature and number here.")
public final class WatchCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "IDENTITY", arity = "1..*", description = "The devices to trust and to follow.")
    private List<Identity> identities = new ArrayList<>();

    @Mixin
    private GatewayOption gateway = new GatewayOption();

    @Option(names = "--json", description = "Print JSON, for programs.")
    private boolean json;

    @Option(names = "--count", paramLabel = "N", description = "Stop after this many readings.")
    private long count = Long.MAX_VALUE;

    @Option(
            names = "--max-age",
            paramLabel = "DURATION",
            description = "Refuse a reading whose signed time is missing or older than this.")
    private @Nullable Duration maxAge;

    @Option(names = "--allow-weak-curves", description = "Accept keys on curves of under 250 bits.")
    private boolean weakCurves;

    @Option(
            names = "--refresh",
            paramLabel = "DURATION",
            description = "How often to look for new topics and renew subscriptions (default: 10s).")
    private Duration refresh = Duration.ofSeconds(10);

    @Mixin
    private Conditions conditions = new Conditions();

    private long printed;

    @Override
    public Integer call() throws InterruptedException {
        if (count < 1 || refresh.isZero() || (maxAge != null && maxAge.isZero())) {
            throw new CommandFailure("--count, --refresh and --max-age must be above zero");
        }
        Verifier verifier = weakCurves ? Verifier.create().allowingWeakCurves() : Verifier.create();
        if (maxAge != null) {
            verifier = verifier.withMaxAge(maxAge);
        }
        CommandLine command = requireNonNull(spec).commandLine();
        try (CoapConnection connection = gateway.connect()) {
            Watcher watcher = new Watcher(
                    new Watcher.Context(
                            connection,
                            verifier,
                            conditions,
                            refresh,
                            Clock.systemUTC(),
                            new Printer(command.getOut(), Notices.printedOn(command.getErr()))),
                    identities);
            // System.out keeps a closed pipe to itself, so the writer around it never learns of one.
            while (printed < count && !System.out.checkError()) {
                watcher.poll();
            }
        }
        return 0;
    }

    /** Standard output gets verified readings and nothing else. */
    private final class Printer implements Watcher.Listener {
        private final PrintWriter out;
        private final Consumer<String> err;

        Printer(PrintWriter out, Consumer<String> err) {
            this.out = out;
            this.err = err;
        }

        @Override
        public void reading(VerifiedReading reading) {
            if (printed++ < count) {
                (json ? List.of(ReadingLines.json(reading)) : ReadingLines.text(reading)).forEach(out::println);
            }
        }

        @Override
        public void refused(String subject, Refusal refusal) {
            err.accept("REFUSED " + subject + ": " + refusal.getMessage());
        }

        @Override
        public void notice(String text) {
            err.accept(text);
        }
    }
}
