package dev.roost.app.verify;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** A message, recovered from the file that it was saved in. */
record SavedMessage(byte[] bytes, String origin) {
    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
    private static final Pattern TEXT_MESSAGE = Pattern.compile("e[wy][A-Za-z0-9_-]*+\\.|\\{\\s*+\"|</|\\[\\s*+\\{");
    private static final Pattern TEXT = Pattern.compile("[ -~\\s]++");

    static SavedMessage from(byte[] file) throws Refusal {
        String whole = new String(file, StandardCharsets.ISO_8859_1);
        String text = (whole.startsWith(BYTE_ORDER_MARK) ? whole.substring(BYTE_ORDER_MARK.length()) : whole).strip();
        if (TEXT_MESSAGE.matcher(text).lookingAt()) {
            return new SavedMessage(
                    text.getBytes(StandardCharsets.ISO_8859_1),
                    text.equals(whole) ? "text" : "text, less the white space around it, which a sensor must not send");
        }
        if (!TEXT.matcher(text).matches()) {
            return new SavedMessage(file, "binary");
        }
        try {
            return new SavedMessage(HexDump.parse(whole.startsWith(BYTE_ORDER_MARK) ? text : whole), "hex");
        } catch (IllegalArgumentException e) {
            throw new Refusal(Reason.MALFORMED, String.valueOf(e.getMessage()));
        }
    }
}
