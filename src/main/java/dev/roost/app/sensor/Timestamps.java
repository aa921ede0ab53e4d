package dev.roost.app.sensor;

import com.google.common.base.CharMatcher;
import dev.roost.app.csv.CsvException;
import dev.roost.verifier.internal.Quote;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times of one column. It asks for an option wherever it would have to guess. */
final class Timestamps {
    /** SenML reads any earlier time as relative to now. */
    private static final Instant EARLIEST = Instant.ofEpochSecond(1L << 28);

    private static final Pattern UNIX = Pattern.compile("\\d{9,10}(?:[.,]\\d{1,9})?|(?<millis>\\d{12,13})");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})[-/.](\\d{1,2})[-/.](\\d{4})(?!\\d)");
    private static final Pattern DATE_AND_TIME = Pattern.compile(
            "(?<date>\\d{4}[-/.]\\d{1,2}[-/.]\\d{1,2}|\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{4}"
                    + "|\\d{1,2}[ -][a-z]{3,9}[ -]\\d{4}|[a-z]{3,9} \\d{1,2},? \\d{4})"
                    + "(?:(?:T|,? +)(?<time>\\d{1,2}:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?) ?(?<half>[ap]m)?"
                    + " ?(?<offset>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?",
            Pattern.CASE_INSENSITIVE);

    private static final DateTimeFormatter YEAR_FIRST = format("uuuu M d");
    private static final DateTimeFormatter DAY_FIRST = format("d M uuuu");
    private static final DateTimeFormatter MONTH_FIRST = format("M d uuuu");
    private static final DateTimeFormatter NAMED_MONTH = format("[d MMMM uuuu][d MMM uuuu][MMMM d uuuu][MMM d uuuu]");

    private final Optional<ZoneId> zone;
    private final Optional<DateOrder> order;

    /** Without a given order, the first date in the column that can be read only one way decides. */
    Timestamps(List<String> column, Optional<ZoneId> zone, Optional<DateOrder> order) {
        this.zone = zone;
        this.order = order.or(() ->
                column.stream().flatMap(cell -> orderShownBy(cell).stream()).findFirst());
    }

    static boolean isDate(String text) {
        return DATE_AND_TIME.matcher(withPlainSpaces(text)).matches();
    }

    private static String withPlainSpaces(String text) {
        return CharMatcher.whitespace().replaceFrom(text, ' ');
    }

    private static Optional<DateOrder> orderShownBy(String cell) {
        Matcher date = YEAR_LAST.matcher(cell);
        if (!date.lookingAt()) {
            return Optional.empty();
        }
        if (Integer.parseInt(date.group(2)) > 12) {
            return Optional.of(DateOrder.MONTH_FIRST);
        }
        // Dates with dots are day-first wherever they are used.
        return Integer.parseInt(date.group(1)) > 12 || date.group().contains(".")
                ? Optional.of(DateOrder.DAY_FIRST)
                : Optional.empty();
    }

    Instant parse(int row, String cell) throws CsvException {
        if (cell.isEmpty()) {
            throw new CsvException(row, "it has values but no time; remove the row if it holds units or totals");
        }
        Instant time;
        try {
            time = read(withPlainSpaces(cell));
        } catch (DateTimeException e) {
            throw new CsvException(
                    row,
                    Quote.of(cell) + " is not a date and time that exists"
                            + order.map(known -> ", with dates read " + known).orElse(""));
        } catch (IllegalArgumentException e) {
            throw new CsvException(row, Quote.of(cell) + " " + e.getMessage());
        }
        if (time.isBefore(EARLIEST)) {
            throw new CsvException(row, Quote.of(cell) + " is before July 1978, where SenML's times begin");
        }
        return time;
    }

    private Instant read(String text) {
        Matcher unix = UNIX.matcher(text);
        if (unix.matches()) {
            BigDecimal seconds =
                    new BigDecimal(text.replace(',', '.')).movePointLeft(unix.group("millis") == null ? 0 : 3);
            return Instant.ofEpochSecond(
                    seconds.longValue(),
                    seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
        }
        Matcher parts = DATE_AND_TIME.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    DecimalMark.isNumber(text)
                            ? "is a number but not a Unix time; format a spreadsheet's column as dates, such as 2025-01-31 14:30:00"
                            : "is not a time such as 2025-01-31 14:30:00");
        }
        LocalDateTime local = date(parts.group("date")).atTime(time(parts.group("time"), parts.group("half")));
        String offset = parts.group("offset");
        if (offset != null) {
            return local.atZone(ZoneId.of(offset.toUpperCase(Locale.ROOT))).toInstant();
        }
        ZoneId place = zone.orElseThrow(() -> new IllegalArgumentException(
                "has no time zone; give one, such as --time-zone UTC or --time-zone Europe/Brussels"));
        List<ZoneOffset> offsets = place.getRules().getValidOffsets(local);
        if (offsets.size() != 1) {
            throw new IllegalArgumentException(
                    (offsets.isEmpty() ? "never came in " : "came twice in ") + place
                            + ", as the clocks changed; write its offset after it, or give a fixed one, such as --time-zone +01:00");
        }
        return local.toInstant(offsets.get(0));
    }

    private LocalDate date(String text) {
        String spaced = CharMatcher.anyOf("-/., ").collapseFrom(text, ' ');
        Matcher yearLast = YEAR_LAST.matcher(text);
        if (!yearLast.matches()) {
            return LocalDate.parse(spaced, text.chars().anyMatch(Character::isLetter) ? NAMED_MONTH : YEAR_FIRST);
        }
        if (order.isEmpty() && Integer.parseInt(yearLast.group(1)) != Integer.parseInt(yearLast.group(2))) {
            throw new IllegalArgumentException(
                    "may start with the day or the month; give --date-order day-first or --date-order month-first");
        }
        return LocalDate.parse(spaced, order.equals(Optional.of(DateOrder.MONTH_FIRST)) ? MONTH_FIRST : DAY_FIRST);
    }

    private static LocalTime time(@Nullable String text, @Nullable String half) {
        if (text == null) {
            return LocalTime.MIDNIGHT;
        }
        LocalTime time = LocalTime.parse((text.indexOf(':') == 1 ? "0" : "") + text.replace(',', '.'));
        if (half == null) {
            return time;
        }
        int hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(time.getHour());
        return time.withHour(hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0));
    }

    private static DateTimeFormatter format(String pattern) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
