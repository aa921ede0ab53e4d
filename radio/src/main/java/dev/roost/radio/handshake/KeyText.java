package dev.roost.radio.handshake;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The files of the identity-based exchange: one line with a kind and then fields in hex. */
final class KeyText {
    private static final String PREFIX = "roost1-";
    private static final List<String> KINDS = List.of("authority", "gateway", "node");

    private KeyText() {}

    static String write(String kind, byte[]... fields) {
        return Arrays.stream(fields)
                .map(HexFormat.of()::formatHex)
                .collect(Collectors.joining(" ", PREFIX + kind + " ", "\n"));
    }

    /** Takes the fields' lengths. An IllegalArgumentException names the cause, and never quotes the text. */
    static List<byte[]> read(String text, String kind, int... lengths) {
        // Mail and editors add byte order marks and break long lines.
        String bare = text.replaceAll("[\\h\\v\\ufeff]", "").toLowerCase(Locale.ROOT);
        String found = KINDS.stream()
                .filter(known -> bare.startsWith(PREFIX + known))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it does not start with " + PREFIX + kind));
        if (!found.equals(kind)) {
            throw new IllegalArgumentException("it is the " + found + "'s key, not the " + kind + "'s");
        }
        String digits = bare.substring(PREFIX.length() + kind.length());
        int expected = 2 * Arrays.stream(lengths).sum();
        if (digits.length() != expected || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException("it does not go on with exactly " + expected + " hex digits");
        }
        ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(digits));
        List<byte[]> fields = Arrays.stream(lengths).mapToObj(byte[]::new).toList();
        fields.forEach(bytes::get);
        return fields;
    }
}
