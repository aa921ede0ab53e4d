package dev.roost.app.sensor;

import dev.roost.app.csv.CsvException;
import dev.roost.app.csv.CsvRow;
import dev.roost.app.csv.CsvTable;
import dev.roost.verifier.internal.Quote;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A CSV file's rows as readings, every cell of them checked.
 *
 * @param remarks how the file was understood, for a person to check
 */
record CsvReadings(List<Row> rows, List<String> remarks) {
    /** How R, pandas and databases write that nothing was measured. */
    private static final Set<String> MISSING = Set.of("na", "n/a", "nan", "null");

    /** Such as 21.5 °C, 40% or (3): meant as a number, so a column of them must not pass for text. */
    private static final Pattern DECORATED_NUMBER = Pattern.compile("[-+(<>\\p{Sc}\\h]{0,3}\\d[\\d.,]*+\\D{0,6}");

    /** One row's values, in order of name. */
    record Row(int number, List<Measurement> measurements) {}

    private enum Kind {
        NUMBERS,
        BOOLEANS,
        TEXT
    }

    private record Column(String name, int index, Kind kind) {}

    static CsvReadings read(byte[] file, CsvOptions options, UnitOption units) throws CsvException {
        CsvTable table = CsvTable.read(file, CsvColumns::mayBeHeader, "column names, such as time,temperature");
        if (table.rows().isEmpty()) {
            throw new CsvException(
                    "there are no rows below the header (row " + table.header().number() + ")");
        }
        CsvColumns layout = CsvColumns.of(table, options);
        List<Column> columns = columns(table, layout, options);
        Map<String, String> unitOf = units.among(layout.values().keySet(), CsvColumns::name);
        DecimalMark mark = options.decimalMark != null
                ? options.decimalMark
                : DecimalMark.shownBy(
                        table.rows(),
                        columns.stream()
                                .filter(column -> column.kind() == Kind.NUMBERS)
                                .map(Column::index)
                                .toList(),
                        table.separator());
        Timestamps times = new Timestamps(
                table.rows().stream().map(layout::timeOf).toList(),
                Optional.ofNullable(options.zone),
                Optional.ofNullable(options.dateOrder));

        List<Row> rows = new ArrayList<>();
        int missing = 0;
        for (CsvRow row : table.rows()) {
            List<Column> measured = columns.stream()
                    .filter(column -> !isMissing(row.cell(column.index()), column.kind()))
                    .toList();
            missing += columns.size() - measured.size();
            if (measured.isEmpty() && layout.timeOf(row).isEmpty()) {
                continue;
            }
            Optional<Instant> time = layout.time().isEmpty()
                    ? Optional.empty()
                    : Optional.of(times.parse(row.number(), layout.timeOf(row)));
            List<Measurement> measurements = new ArrayList<>();
            for (Column column : measured) {
                measurements.add(new Measurement(
                        column.name(), value(row, column, mark), unitOf.getOrDefault(column.name(), ""), time));
            }
            if (!measurements.isEmpty()) {
                rows.add(new Row(row.number(), measurements));
            }
        }
        if (rows.isEmpty()) {
            throw new CsvException("no row has a value to send");
        }
        return new CsvReadings(rows, remarks(table, layout, columns, missing));
    }

    /** One number makes a column of numbers, so that a slip of the finger is refused and not sent as text. */
    private static List<Column> columns(CsvTable table, CsvColumns layout, CsvOptions options) throws CsvException {
        Set<Integer> text = new HashSet<>();
        for (String typed : options.textColumns) {
            text.add(CsvColumns.find(typed, layout.values()));
        }
        List<Column> columns = new ArrayList<>();
        layout.values().forEach((name, index) -> {
            List<String> cells =
                    table.rows().stream().map(row -> row.cell(index)).toList();
            Kind kind = Kind.TEXT;
            if (!text.contains(index)) {
                if (cells.stream().anyMatch(DecimalMark::isNumber)
                        || cells.stream()
                                .allMatch(cell -> isMissing(cell, Kind.NUMBERS)
                                        || DECORATED_NUMBER.matcher(cell).matches())) {
                    kind = Kind.NUMBERS;
                } else if (cells.stream()
                        .anyMatch(cell -> Measurement.Flag.parse(cell).isPresent())) {
                    kind = Kind.BOOLEANS;
                }
            }
            columns.add(new Column(name, index, kind));
        });
        return columns;
    }

    private static boolean isMissing(String cell, Kind kind) {
        return cell.isEmpty() || (kind != Kind.TEXT && MISSING.contains(cell.toLowerCase(Locale.ROOT)));
    }

    private static Measurement.Value value(CsvRow row, Column column, DecimalMark mark) throws CsvException {
        String cell = row.cell(column.index());
        Function<String, CsvException> isNot = expected -> new CsvException(
                row.number(),
                Quote.of(cell) + " in the column " + column.name() + " is not " + expected
                        + "; correct it, or give --text-column " + column.name());
        return switch (column.kind()) {
            case TEXT -> new Measurement.Text(cell);
            case BOOLEANS -> Measurement.Flag.parse(cell).orElseThrow(() -> isNot.apply("true or false"));
            case NUMBERS ->
                new Measurement.Numeric(mark.parse(cell)
                        .orElseThrow(() ->
                                isNot.apply("a number such as " + (mark == DecimalMark.POINT ? "-21.5" : "-21,5"))));
        };
    }

    private static List<String> remarks(CsvTable table, CsvColumns layout, List<Column> columns, int missing) {
        List<String> remarks = new ArrayList<>();
        remarks.add(columns.stream()
                .map(column -> column.name() + " (" + column.kind().name().toLowerCase(Locale.ROOT) + ")")
                .collect(Collectors.joining(", ", "Columns: ", ".")));
        if (!table.titles().isEmpty()) {
            remarks.add("The header is row " + table.header().number() + "; the rows above it are left out.");
        }
        if (layout.numbered()) {
            remarks.add("The first column has no name and holds row numbers; it is left out.");
        }
        if (layout.time().isEmpty()) {
            remarks.add("No column has times, so each row is dated as it is sent.");
        }
        if (missing > 0) {
            remarks.add("Cells without a value are left out: " + missing + ".");
        }
        return remarks;
    }
}
