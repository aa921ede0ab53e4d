package dev.roost.app.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The table in a UTF-8 file whose separator is a comma, a semicolon or a tab.
 *
 * @param titles the rows above the header that are not empty
 * @param rows the rows below the header that are not empty
 */
public record CsvTable(char separator, List<CsvRow> titles, CsvRow header, List<CsvRow> rows) {
    /** A comma comes last, since it is the one that also stands in titles and numbers. */
    private static final char[] SEPARATORS = {'\t', ';', ','};

    private static final int ROWS_SEARCHED = 50;

    /**
     * Finds separator and header, and reads the rows.
     *
     * @param mayBeHeader whether a row's cells could be the column names that the caller expects
     * @param expectedHeader those names in words, for the message if there are none
     */
    public static CsvTable read(byte[] file, Predicate<List<String>> mayBeHeader, String expectedHeader)
            throws CsvException {
        String text = decode(file);
        List<CsvScan> starts = new ArrayList<>();
        for (char separator : SEPARATORS) {
            starts.add(CsvScan.of(text, separator, ROWS_SEARCHED));
        }
        Optional<CsvTable> best = starts.stream()
                .flatMap(start -> underHeader(start, mayBeHeader).stream())
                .max(Comparator.comparing((CsvTable table) -> table.header.filled() > 1)
                        .thenComparing(CsvTable::rowsThatFit)
                        .thenComparing(table -> table.header.filled()));
        CsvScan whole = CsvScan.of(text, best.map(CsvTable::separator).orElse(','), Integer.MAX_VALUE);
        if (whole.brokenRow().isPresent()) {
            throw new CsvException(
                    whole.brokenRow().getAsInt(), "a quoted cell is not closed, or goes on after its closing quote");
        }
        if (best.isEmpty()) {
            throw new CsvException(
                    whole.rows().isEmpty() ? "the file is empty" : "there is no header row with " + expectedHeader);
        }
        return split(whole, best.get().titles.size());
    }

    private static String decode(byte[] file) throws CsvException {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(file)).toString();
            return text.startsWith("\ufeff") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw new CsvException("the file is not UTF-8 text; save it as \"CSV UTF-8\"");
        }
    }

    /** The header is the fullest row that may be one. Among equals it is the first, unless that is a title. */
    private static Optional<CsvTable> underHeader(CsvScan scan, Predicate<List<String>> mayBeHeader) {
        List<CsvRow> rows = scan.rows();
        int header = -1;
        for (int i = 0; i < rows.size(); i++) {
            if (!mayBeHeader.test(rows.get(i).cells())) {
                continue;
            }
            int gain = header < 0 ? 1 : rows.get(i).filled() - rows.get(header).filled();
            boolean opensTable = i == header + 1
                    && i + 1 < rows.size()
                    && i > 0
                    && rows.get(i).number() > rows.get(i - 1).number() + 1
                    && !mayBeHeader.test(rows.get(i + 1).cells());
            if (gain > 0 || (gain == 0 && opensTable)) {
                header = i;
            }
        }
        return header < 0 ? Optional.empty() : Optional.of(split(scan, header));
    }

    private static CsvTable split(CsvScan scan, int header) {
        List<CsvRow> rows = List.copyOf(scan.rows());
        return new CsvTable(
                scan.separator(), rows.subList(0, header), rows.get(header), rows.subList(header + 1, rows.size()));
    }

    private long rowsThatFit() {
        return rows.stream().filter(row -> row.cells().size() >= header.width()).count();
    }
}
