package dev.roost.app.cost;

import java.time.Duration;
import java.util.Locale;

/** How often a node works, and what it lives on. */
record Budget(Duration interval, Duration setupInterval, Battery battery, Figures figures) {
    private static final double DAY_MILLIS = 86_400_000;

    double millijoulesADay(Choice choice) {
        return figures.of(Figure.SLEEP_DAY)
                + choice.reading().millijoules() * DAY_MILLIS / (double) interval.toMillis()
                + choice.setup().millijoules() * DAY_MILLIS / (double) setupInterval.toMillis();
    }

    double days(Choice choice) {
        return battery.millijoules() / millijoulesADay(choice);
    }

    /** How often the battery pays for this operation and nothing else. */
    long affords(Figure operation) {
        return (long) (battery.millijoules() / figures.of(operation));
    }

    /** Rounded, since a model earns no more digits. */
    String life(Choice choice) {
        double days = days(choice);
        if (days >= 730) {
            return String.format(Locale.ROOT, "%,.1f years", days / 365.25);
        }
        return String.format(Locale.ROOT, days >= 10 ? "%.0f days" : "%.2g days", days);
    }
}
