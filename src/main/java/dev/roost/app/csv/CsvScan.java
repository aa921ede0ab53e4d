package dev.roost.app.csv;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * A text split by one separator, which may be the wrong one.
 *
 * @param rows those that are not empty, as far as the text could be read
 * @param brokenRow where a misplaced quote ended the reading
 */
record CsvScan(char separator, List<CsvRow> rows, OptionalInt brokenRow) {
    private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.anyOf("\0\ufeff"));
    private static final ObjectReader READER = new CsvMapper()
            .readerForListOf(String.class)
            .with(CsvParser.Feature.WRAP_AS_ARRAY)
            .with(CsvParser.Feature.TRIM_SPACES);

    static CsvScan of(String text, char separator, int mostRows) {
        List<CsvRow> rows = new ArrayList<>();
        int number = 1;
        try (MappingIterator<List<String>> lines = READER.with(
                        CsvSchema.emptySchema().withColumnSeparator(separator))
                .readValues(text)) {
            for (; rows.size() < mostRows && lines.hasNextValue(); number++) {
                CsvRow row = new CsvRow(
                        number, lines.nextValue().stream().map(CsvScan::tidy).toList());
                if (row.width() > 0) {
                    rows.add(row);
                }
            }
        } catch (IOException e) {
            return new CsvScan(separator, rows, OptionalInt.of(number));
        }
        return new CsvScan(separator, rows, OptionalInt.empty());
    }

    private static String tidy(String cell) {
        return Normalizer.normalize(PADDING.trimFrom(cell), Normalizer.Form.NFC);
    }
}
