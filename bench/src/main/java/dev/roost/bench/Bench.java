package dev.roost.bench;

import dev.roost.channel.ChannelFailure;
import dev.roost.verifier.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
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
        ES256,
        STOCK,
        LOOKUPS,
        LOAD,
        FLOODS,
        OBSERVERS,
        CHANNELS,
        POSTGRES,
        FLEET,
        SOAK
    }

    @Parameters(paramLabel = "PART", description = "The benchmarks to run, of: ${COMPLETION-CANDIDATES}.")
    private Set<Part> parts = EnumSet.complementOf(EnumSet.of(Part.FLEET, Part.SOAK));

    @CommandLine.Mixin
    private Sizes sizes = new Sizes();

    @Option(names = "--plot", description = "Where the benchmark of load draws its plot.")
    private Path plot = Path.of("bench", "target", "load.png");

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, GeneralSecurityException, Refusal, ChannelFailure, SQLException {
        System.out.printf(
                "%d cores, %s %s, Java %s%n",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                System.getProperty("java.version"));
        if (parts.equals(Set.of(Part.STOCK))) {
            parts = EnumSet.of(Part.READINGS, Part.ES256);
            parts.add(Part.STOCK);
        }
        for (Part part : parts) {
            switch (part) {
                case READINGS -> readings(Algorithm.ED25519);
                case ES256 -> readings(Algorithm.ES256);
                case LOOKUPS -> LookupsBench.run();
                case LOAD -> LoadBench.run(sizes, plot);
                case FLOODS -> FloodBench.run(sizes);
                case OBSERVERS -> ObserversBench.run(sizes);
                case CHANNELS -> ChannelsBench.run(sizes);
                case POSTGRES -> PostgresBench.run(sizes);
                case FLEET -> FleetBench.run(sizes);
                case SOAK -> SoakBench.run(sizes);
                case STOCK -> {}
            }
        }
        return 0;
    }

    private void readings(Algorithm algorithm) throws IOException, GeneralSecurityException {
        double micros = ReadingsBench.run(algorithm, sizes);
        if (parts.contains(Part.STOCK)) {
            ReadingsBench.compareWithStock(algorithm, sizes, micros);
        }
    }
}
