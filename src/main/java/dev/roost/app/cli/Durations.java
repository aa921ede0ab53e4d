package dev.roost.app.cli;

import dev.roost.verifier.internal.Quote;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as operators write them: a number with s, m, h or d. */
public final class Durations {
    private static final Pattern FORM =
            Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) ?([smhd])", Pattern.CASE_INSENSITIVE);

    private Durations() {}

    public static Duration parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new IllegalArgumentException(
                    Quote.of(text) + " is not a number with s, m, h or d, such as 90s or 5m");
        }
        long seconds = switch (form.group(2).toLowerCase(Locale.ROOT)) {
            case "d" -> 86_400;
            case "h" -> 3_600;
            case "m" -> 60;
            default -> 1;
        };
        return Duration.ofMillis(new BigDecimal(form.group(1)).movePointRight(3).longValueExact() * seconds);
    }
}
