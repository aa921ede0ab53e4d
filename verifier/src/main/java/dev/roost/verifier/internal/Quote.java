package dev.roost.verifier.internal;

/** Puts someone else's text into a message, short and unable to steer a terminal or forge a log line. */
public final class Quote {
    private static final int LENGTH = 40;

    private Quote() {}

    public static String of(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints()
                .limit(LENGTH)
                .forEach(c ->
                        quoted.append(c >= ' ' && c <= '~' ? Character.toString(c) : String.format("<U+%04X>", c)));
        return quoted.append(text.codePointCount(0, text.length()) > LENGTH ? "...'" : "'")
                .toString();
    }
}
