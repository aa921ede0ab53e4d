package dev.roost.app.history;

import dev.roost.verifier.internal.SenmlWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A record's time, which is the sensor's claim and may be any finite number. */
final class RecordTime {
    private static final long YEAR_10000 = 253_402_300_800L;

    private RecordTime() {}

    /** In RFC 3339 where that has a spelling for it, and else in seconds since 1970. */
    static String of(double seconds) {
        if (seconds < 0 || seconds >= YEAR_10000) {
            return SenmlWriter.decimal(seconds);
        }
        long micros = BigDecimal.valueOf(seconds)
                .movePointRight(6)
                .setScale(0, RoundingMode.HALF_EVEN)
                .longValueExact();
        return Instant.EPOCH
                .plusSeconds(micros / 1_000_000)
                .plus(micros % 1_000_000, ChronoUnit.MICROS)
                .toString();
    }
}
