package dev.roost.app.verify;

import com.google.common.base.Splitter;
import dev.roost.verifier.internal.Quote;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads bytes as firmware logs, C arrays, xxd and hexdump -C print them. */
final class HexDump {
    private static final Pattern XXD =
            Pattern.compile("\\p{XDigit}{8}: (\\p{XDigit}{2,4}(?: \\p{XDigit}{2,4}){0,31})  .*");
    private static final Pattern HEXDUMP = Pattern.compile("\\p{XDigit}{8}  ([^|]*)\\|.*");
    private static final Pattern OFFSET = Pattern.compile("\\p{XDigit}{8}");
    private static final Pattern LABEL = Pattern.compile("^.*(?::(?:\\s|$)|=)");
    private static final Pattern SEPARATOR = Pattern.compile("\\b0[xX]|\\\\x|\\bh'|[\\h,:;{}\\[\\]'\"-]");
    private static final Pattern BYTES = Pattern.compile("\\p{XDigit}|(?:\\p{XDigit}{2})++");
    private static final Pattern SOME_HEX = Pattern.compile("(?:\\p{XDigit}{2} *+){4}");

    private HexDump() {}

    /** Throws IllegalArgumentException with the line and the word that is not hex. */
    static byte[] parse(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<String> lines = text.lines().map(String::strip).toList();
        boolean hexdump = lines.stream().anyMatch(HEXDUMP.asMatchPredicate());
        for (int i = 0; i < lines.size(); i++) {
            if (hexdump && OFFSET.matcher(lines.get(i)).matches()) {
                continue;
            }
            if (hexdump && lines.get(i).equals("*")) {
                throw new IllegalArgumentException("line " + (i + 1) + " stands for lines left out; use hexdump -Cv");
            }
            String data = SEPARATOR.matcher(dataOf(lines.get(i))).replaceAll(" ");
            List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(data);
            Optional<String> stray =
                    words.stream().filter(BYTES.asMatchPredicate().negate()).findFirst();
            if (stray.isEmpty()) {
                // %x prints a byte under 16 as one digit.
                words.forEach(
                        word -> bytes.writeBytes(HexFormat.of().parseHex(word.length() == 1 ? "0" + word : word)));
            } else if (bytes.size() > 0 || SOME_HEX.matcher(data).find()) {
                throw new IllegalArgumentException(
                        "line " + (i + 1) + " has " + Quote.of(stray.get()) + ", which is not whole bytes in hex");
            }
        }
        if (bytes.size() == 0 && !text.isBlank()) {
            throw new IllegalArgumentException("this text is neither an envelope nor hex");
        }
        return bytes.toByteArray();
    }

    /** The line without its offset, its log prefix and its column of characters. */
    private static String dataOf(String line) {
        for (Pattern dump : List.of(XXD, HEXDUMP)) {
            Matcher columns = dump.matcher(line);
            if (columns.matches()) {
                return columns.group(1);
            }
        }
        int bar = line.indexOf('|');
        return LABEL.matcher(bar < 0 ? line : line.substring(0, bar)).replaceFirst("");
    }
}
