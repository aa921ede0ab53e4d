package dev.roost.app.sensor;

import dev.roost.verifier.internal.Quote;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that settle what a CSV file leaves open. */
final class CsvOptions {
    @Option(
            names = "--time-zone",
            converter = ZoneConverter.class,
            paramLabel = "ZONE",
            description = "The zone of times that name none, such as UTC, Europe/Brussels or +01:00.")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--time-column",
            paramLabel = "NAME",
            description =
                    "The column with each row's time (default: the one called time, date or timestamp, or else the one with dates).")
    @Nullable
    String timeColumn;

    @Option(
            names = "--date-order",
            paramLabel = "ORDER",
            description = "day-first or month-first, if the dates do not show which.")
    @Nullable
    DateOrder dateOrder;

    @Option(
            names = "--decimal-mark",
            paramLabel = "MARK",
            description = "point or comma, if the numbers do not show which.")
    @Nullable
    DecimalMark decimalMark;

    @Option(
            names = "--text-column",
            paramLabel = "NAME",
            split = ",",
            description = "Send this column as text, even where it looks like numbers.")
    List<String> textColumns = new ArrayList<>();

    @Option(names = "--skip-column", paramLabel = "NAME", split = ",", description = "Leave this column out.")
    List<String> skippedColumns = new ArrayList<>();

    static final class ZoneConverter implements ITypeConverter<ZoneId> {
        @Override
        public ZoneId convert(String text) {
            String typed = text.strip();
            try {
                return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                        .filter(typed::equalsIgnoreCase)
                        .findFirst()
                        .orElse(typed));
            } catch (DateTimeException e) {
                throw new CommandLine.TypeConversionException(
                        Quote.of(text) + " is not a time zone such as UTC, Europe/Brussels or +01:00");
            }
        }
    }
}
