package dev.roost.app.watch;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.VerifiedReading;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The conditional attributes that a watcher passes to the gateway. */
public final class Conditions {
    @Option(names = "--gt", paramLabel = "NUMBER", description = "Only when the value crosses this upper limit (c.gt).")
    private @Nullable BigDecimal greaterThan;

    @Option(names = "--lt", paramLabel = "NUMBER", description = "Only when the value crosses this lower limit (c.lt).")
    private @Nullable BigDecimal lessThan;

    @Option(names = "--st", paramLabel = "NUMBER", description = "Only when the value has moved by this step (c.st).")
    private @Nullable BigDecimal step;

    @Option(
            names = "--pmin",
            paramLabel = "DURATION",
            description = "At most one reading of a topic in this time (c.pmin).")
    private @Nullable Duration minimumPeriod;

    @Option(
            names = "--pmax",
            paramLabel = "DURATION",
            description = "After this time, a new reading whatever its value (c.pmax).")
    private @Nullable Duration maximumPeriod;

    List<String> query() {
        List<String> query = new ArrayList<>();
        add(query, "c.gt", greaterThan);
        add(query, "c.lt", lessThan);
        add(query, "c.st", step);
        add(query, "c.pmin", seconds(minimumPeriod));
        add(query, "c.pmax", seconds(maximumPeriod));
        return query;
    }

    private static void add(List<String> query, String name, @Nullable BigDecimal value) {
        if (value == null) {
            return;
        }
        if (value.precision() > 40 || Math.abs(value.scale()) > 40) {
            throw new CommandFailure("the number for " + name + " has too many digits");
        }
        query.add(name + "=" + value.stripTrailingZeros().toPlainString());
    }

    private static @Nullable BigDecimal seconds(@Nullable Duration period) {
        return period == null ? null : BigDecimal.valueOf(period.toMillis(), 3);
    }

    /** A gateway answers each renewal with the latest reading, conditions or not, so the watcher judges those. */
    boolean wouldNotify(VerifiedReading shown, VerifiedReading latest) {
        Duration elapsed = Duration.between(shown.receivedAt(), latest.receivedAt());
        if (minimumPeriod != null && elapsed.compareTo(minimumPeriod) < 0) {
            return false;
        }
        OptionalDouble from = newestValue(shown);
        OptionalDouble to = newestValue(latest);
        if ((maximumPeriod != null && elapsed.compareTo(maximumPeriod) >= 0)
                || (greaterThan == null && lessThan == null && step == null)
                || from.isEmpty()
                || to.isEmpty()) {
            return true;
        }
        BigDecimal before = BigDecimal.valueOf(from.getAsDouble());
        BigDecimal now = BigDecimal.valueOf(to.getAsDouble());
        return (greaterThan != null && (before.compareTo(greaterThan) > 0) != (now.compareTo(greaterThan) > 0))
                || (lessThan != null && (before.compareTo(lessThan) < 0) != (now.compareTo(lessThan) < 0))
                || (step != null && now.subtract(before).abs().compareTo(step) >= 0);
    }

    private static OptionalDouble newestValue(VerifiedReading reading) {
        return reading.records().get(reading.records().size() - 1).value();
    }
}
