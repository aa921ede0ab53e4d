package dev.roost.app.sensor;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.roost.app.csv.CsvException;
import dev.roost.app.csv.CsvRow;
import dev.roost.app.csv.CsvTable;
import dev.roost.verifier.internal.Quote;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What each column of a file of readings is.
 *
 * @param time the columns that, joined, give a row's time: none, one, or a date and a time of day
 * @param values the other columns by their SenML names, sorted so that their order in the file does not matter
 * @param numbered whether each row starts with a row number that the header does not name, as R writes it
 */
record CsvColumns(List<Integer> time, SortedMap<String, Integer> values, boolean numbered) {
    private static final Set<String> TIME_NAMES =
            Set.of("time", "date", "timestamp", "datetime", "date-time", "date_time", "date/time");
    private static final Pattern TIME_OF_DAY = Pattern.compile("\\d{1,2}:\\d\\d.*");

    /** A header has words, where a row of readings has at least one number, date or boolean. */
    static boolean mayBeHeader(List<String> cells) {
        return cells.stream()
                .filter(cell -> !cell.isEmpty())
                .allMatch(cell -> cell.codePoints().anyMatch(Character::isLetter)
                        && !DecimalMark.isNumber(cell)
                        && !Timestamps.isDate(cell)
                        && Measurement.Flag.parse(cell).isEmpty());
    }

    /** A column's SenML name: in lower case, without accents, and with a hyphen for anything else that SenML forbids. */
    static String name(String heading) {
        return Normalizer.normalize(heading, Normalizer.Form.NFKD)
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\p{M}", "")
                .replaceAll("[^a-z0-9:./_]+", "-")
                .replaceAll("^[^a-z0-9]+|-$", "");
    }

    static CsvColumns of(CsvTable table, CsvOptions options) throws CsvException {
        CsvRow header = table.header();
        boolean numbered = isNumbered(table);
        int shift = numbered && !header.cell(0).isEmpty() ? 1 : 0;
        Set<String> skipped = new HashSet<>(options.skippedColumns);
        SortedMap<String, Integer> columns = new TreeMap<>();
        for (int i = 0; i < header.width(); i++) {
            String heading = header.cell(i);
            String name = name(heading);
            if (heading.isEmpty()
                    || skipped.removeIf(typed -> typed.equalsIgnoreCase(heading)
                            || (!name.isEmpty() && name(typed).equals(name)))) {
                continue;
            }
            if (name.isEmpty()) {
                throw new CsvException(
                        header.number(),
                        "the column " + Quote.of(heading)
                                + " needs a name with Latin letters or digits, as SenML does");
            }
            if (columns.put(name, i + shift) != null) {
                throw new CsvException(header.number(), "two columns are called " + Quote.of(name));
            }
        }
        if (!skipped.isEmpty()) {
            throw unknown(skipped.iterator().next(), columns);
        }
        for (CsvRow row : table.rows()) {
            for (int i = numbered ? 1 : 0; i < row.width(); i++) {
                if (!row.cell(i).isEmpty() && header.cell(i - shift).isEmpty()) {
                    throw new CsvException(
                            row.number(),
                            Quote.of(row.cell(i)) + " stands in column " + (i + 1)
                                    + ", which has no name in the header (row " + header.number()
                                    + "); give every column a name, also one of row numbers, and quote cells that hold the separator");
                }
            }
        }
        List<Integer> time = timeColumns(columns, table.rows().get(0), options);
        columns.values().removeAll(time);
        return new CsvColumns(time, columns, numbered);
    }

    /** Strict, because a decimal comma without quotes also makes rows one cell longer than their header. */
    private static boolean isNumbered(CsvTable table) {
        boolean unnamed = table.header().cell(0).isEmpty();
        long previous = -1;
        for (CsvRow row : table.rows()) {
            Long number = Longs.tryParse(row.cell(0));
            if (number == null
                    || number <= previous
                    || !(unnamed || row.cells().size() == table.header().cells().size() + 1)) {
                return false;
            }
            previous = number;
        }
        CsvRow first = table.rows().get(0);
        return unnamed
                || Timestamps.isDate(first.cell(1))
                || (table.rows().size() > 2
                        && first.cell(0).equals("1")
                        && previous == table.rows().size()
                        && first.width() > table.header().width());
    }

    private static List<Integer> timeColumns(SortedMap<String, Integer> columns, CsvRow first, CsvOptions options)
            throws CsvException {
        if (options.timeColumn != null) {
            return List.of(find(options.timeColumn, columns));
        }
        List<String> names =
                columns.keySet().stream().filter(TIME_NAMES::contains).toList();
        if (names.equals(List.of("date", "time"))
                && TIME_OF_DAY.matcher(first.cell(find("time", columns))).matches()) {
            return List.of(find("date", columns), find("time", columns));
        }
        Map<String, Integer> found = names.isEmpty()
                ? Maps.filterValues(columns, column -> Timestamps.isDate(first.cell(column)))
                : Maps.filterKeys(columns, names::contains);
        if (found.size() > 1) {
            throw new CsvException("each of " + String.join(", ", found.keySet())
                    + " could be the time; choose one with --time-column");
        }
        return List.copyOf(found.values());
    }

    static int find(String typed, SortedMap<String, Integer> columns) throws CsvException {
        Integer column = columns.get(name(typed));
        if (column == null) {
            throw unknown(typed, columns);
        }
        return column;
    }

    private static CsvException unknown(String typed, SortedMap<String, Integer> columns) {
        return new CsvException(
                "there is no column " + Quote.of(typed) + " among " + String.join(", ", columns.keySet()));
    }

    String timeOf(CsvRow row) {
        return time.stream().map(row::cell).collect(Collectors.joining(" ")).strip();
    }
}
