package dev.roost.app.cli;

import java.util.regex.Pattern;

/** Makes text from devices, files and gateways safe to print. */
public final class Terminal {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]");

    private Terminal() {}

    /** Spells out whatever could move the cursor, start a line or reorder one. The escapes are also valid in JSON. */
    public static String plain(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(
                        match -> String.format("\\\\u%04x", (int) match.group().charAt(0)));
    }
}
