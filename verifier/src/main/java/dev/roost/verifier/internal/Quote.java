package dev.roost.verifier.internal;

/** Puts someone else's text into a message, short and unable to steer a terminal or forge a log line. */
public final class Quote {
    private static final int LENGTH = 40;
    private static final int ESCAPED_LENGTH = 80;

    private Quote() {}

    public static String of(String text) {
        StringBuilder shown = new StringBuilder();
        int end = 0;
        for (int count = 0; end < text.length() && count < LENGTH && shown.length() < ESCAPED_LENGTH; count++) {
            int c = text.codePointAt(end);
            shown.append(c >= ' ' && c <= '~' ? Character.toString(c) : String.format("<U+%04X>", c));
            end += Character.charCount(c);
        }
        return "'" + shown + (end < text.length() ? "...'" : "'");
    }
}
