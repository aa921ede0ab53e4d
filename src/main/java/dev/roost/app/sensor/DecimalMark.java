package dev.roost.app.sensor;

import com.google.common.base.CharMatcher;
import dev.roost.app.csv.CsvException;
import dev.roost.app.csv.CsvRow;
import dev.roost.verifier.internal.Quote;
import java.text.Normalizer;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** The two ways to write a number. Whichever sign is not the decimal mark, or a space, may group thousands. */
enum DecimalMark {
    POINT(".", ","),
    COMMA(",", ".");

    private static final double LARGEST_EXACT_WHOLE = 0x1p53;

    private final String mark;
    private final CharMatcher grouping;
    private final Pattern form;

    DecimalMark(String mark, String group) {
        this.mark = mark;
        grouping = CharMatcher.anyOf(group + " '");
        form = Pattern.compile(
                "[-+]?(?:(?:[1-9]\\d{0,2}(?:[%2$s ']\\d{3}){1,6}|\\d+)(?:[%1$s]\\d*)?|[%1$s]\\d+)(?:[eE][-+]?\\d{1,3})?"
                        .formatted(mark, group));
    }

    /** Empty unless the text is a number that SenML can carry: finite, and if it is whole, with all its digits. */
    OptionalDouble parse(String text) {
        String plain = Normalizer.normalize(text, Normalizer.Form.NFKC).replace('\u2212', '-');
        // The normal form would turn 10² into 102.
        if (!form.matcher(plain).matches()
                || text.chars().anyMatch(c -> Character.getType(c) == Character.OTHER_NUMBER)) {
            return OptionalDouble.empty();
        }
        String digits = grouping.removeFrom(plain).replace(mark, ".");
        double number = Double.parseDouble(digits);
        boolean rounded = Math.abs(number) >= LARGEST_EXACT_WHOLE
                && CharMatcher.anyOf(".eE").matchesNoneOf(digits);
        return Double.isFinite(number) && !rounded ? OptionalDouble.of(number) : OptionalDouble.empty();
    }

    static boolean isNumber(String text) {
        return POINT.parse(text).isPresent() || COMMA.parse(text).isPresent();
    }

    /** The mark that the numbers in these columns show, where that matters. */
    static DecimalMark shownBy(List<CsvRow> rows, List<Integer> columns, char separator) throws CsvException {
        CsvException doubt = null;
        for (CsvRow row : rows) {
            for (int column : columns) {
                String cell = row.cell(column);
                OptionalDouble point = POINT.parse(cell);
                OptionalDouble comma = COMMA.parse(cell);
                if (point.isPresent() != comma.isPresent()) {
                    return point.isPresent() ? POINT : COMMA;
                }
                // Where commas separate the cells, 1.234 is nobody's way to write a thousand.
                if (doubt == null && !point.equals(comma) && (separator != ',' || cell.contains(","))) {
                    doubt = new CsvException(
                            row.number(),
                            Quote.of(cell)
                                    + " may have decimals or thousands; give --decimal-mark point or --decimal-mark comma");
                }
            }
        }
        if (doubt != null) {
            throw doubt;
        }
        return POINT;
    }
}
