package dev.roost.app.cost;

import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Commands;
import dev.roost.radio.handshake.Exchange;
import dev.roost.store.PrivateFiles;
import dev.roost.verifier.internal.SenmlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost cost}. */
@Command(name = "cost", description = "Model what each protection costs a battery.", sortOptions = false)
public final class CostCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME=NUMBER", description = "The values of one reading (default: t=21.5).")
    private List<String> values = List.of("t=21.5");

    @Option(names = "--interval", paramLabel = "DURATION", description = "The time between readings (default: 10m).")
    private Duration interval = Duration.ofMinutes(10);

    @Option(
            names = "--setup-interval",
            paramLabel = "DURATION",
            description = "The time between registrations or handshakes (default: 1d).")
    private Duration setupInterval = Duration.ofDays(1);

    @Option(
            names = "--battery",
            paramLabel = "BATTERY",
            converter = BatteryConverter.class,
            description = "cr2032 (default), 2xAA, or a rating such as 1200mAh@3.6V.")
    private Battery battery = Battery.CR2032;

    @Option(
            names = "--exchange",
            paramLabel = "NAME",
            description = "How the link's key is made: ecdh (default), rsa or identity.")
    private Exchange.Family family = Exchange.Family.ECDH;

    @Option(
            names = "--link-carries",
            paramLabel = "KIND",
            description = "The readings inside the link's frames: cose (default) or unsigned.")
    private Choices.Cargo cargo = Choices.Cargo.COSE;

    @Option(
            names = "--figure",
            paramLabel = "NAME=MILLIJOULES",
            description = "Replace an energy figure with your own; the output lists them.")
    private List<String> figures = new ArrayList<>();

    @Option(names = "--plot", paramLabel = "FILE", description = "Also draw the battery lives into this SVG file.")
    private @Nullable Path plot;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        if (interval.isZero() || setupInterval.isZero()) {
            throw new CommandFailure("--interval and --setup-interval must be above zero");
        }
        Reading reading = Reading.parse(values);
        Budget budget = new Budget(interval, setupInterval, battery, Figures.parse(figures));
        Choices choices = new Choices(reading, budget.figures());
        List<Group> groups = List.of(
                new Group("In unsecured frames", choices.endToEnd()),
                new Group(
                        (cargo == Choices.Cargo.COSE ? "COSE with ES256" : "Unsigned")
                                + " in secured frames, with a link key by " + family,
                        choices.linkLevels(family, cargo)));
        String caption = reading + " every " + words(interval) + ", a set-up every " + words(setupInterval) + ", and "
                + battery.name();
        if (plot != null) {
            draw(plot, CostPlot.svg(groups, budget, caption));
        }
        requireNonNull(spec)
                .commandLine()
                .getOut()
                .printf(
                        "This is a model: the sizes are measured, but the energy is from papers on other boards.%nIt leaves out the ageing of the battery itself, which cuts the longest lives short.%n%s.%n%n%s%n%s%n%s",
                        caption,
                        CostTable.results(groups, budget),
                        CostTable.crossCheck(budget),
                        CostTable.figures(budget.figures()));
        return 0;
    }

    private static void draw(Path file, String svg) {
        try {
            Files.writeString(file, svg);
        } catch (IOException e) {
            throw new CommandFailure("cannot write " + file + ": " + PrivateFiles.describe(e), e);
        }
    }

    private static String words(Duration time) {
        long millis = time.toMillis();
        if (millis % 60_000 != 0) {
            return SenmlWriter.decimal((double) millis / 1000) + " s";
        }
        return time.toMinutesPart() == 0 ? time.toHours() + " h" : time.toMinutes() + " min";
    }

    static final class BatteryConverter implements ITypeConverter<Battery> {
        @Override
        public Battery convert(String text) throws Exception {
            return Commands.converter(Battery::parse).convert(text);
        }
    }
}
