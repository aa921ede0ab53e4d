package dev.roost.bench;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code scripts/bench} runs, from the root of the checkout. */
@Command(name = "scripts/bench", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Bench implements Callable<Integer> {
    /** The benchmarks. */
    enum Part {
        READINGS,
        LOOKUPS
    }

    @Parameters(paramLabel = "readings|lookups", description = "The benchmarks to run.")
    private Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(names = "--devices", description = "Devices that send readings.")
    private int devices = 10_000;

    @Option(names = "--rounds", description = "Measured rounds, after those that warm up.")
    private int rounds = 5;

    @Option(names = "--readings", description = "Readings in each round.")
    private int readings = 100_000;

    @Option(names = "--heap", description = "The gateway's heap while it takes readings.")
    private String heap = "256m";

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, GeneralSecurityException {
        System.out.printf(
                "%d cores, %s %s, Java %s%n",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                System.getProperty("java.version"));
        if (parts.contains(Part.READINGS)) {
            new ReadingsBench(devices, readings).run(rounds, heap);
        }
        if (parts.contains(Part.LOOKUPS)) {
            LookupsBench.run();
        }
        return 0;
    }
}
