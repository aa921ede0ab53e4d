package dev.roost.app.cost;

import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.SenmlWriter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The energy that a battery can give. */
record Battery(String name, double millijoules) {
    static final Battery CR2032 = rated("a CR2032", 235, 3);

    private static final Battery TWO_AA = rated("two AA cells", 2500, 3);
    private static final String NUMBER = "(\\d{1,7}(?:\\.\\d{1,3})?)";
    private static final Pattern RATING = Pattern.compile(NUMBER + "mah(?:@" + NUMBER + "v)?");

    /** Throws IllegalArgumentException with the cause. */
    static Battery parse(String text) {
        String typed = text.replace(" ", "").toLowerCase(Locale.ROOT);
        Matcher rating = RATING.matcher(typed);
        Battery battery = switch (typed) {
            case "cr2032" -> CR2032;
            case "2aa", "2xaa" -> TWO_AA;
            default ->
                !rating.matches()
                        ? null
                        : rated(
                                "a battery",
                                Double.parseDouble(rating.group(1)),
                                rating.group(2) == null ? 3 : Double.parseDouble(rating.group(2)));
        };
        if (battery == null || battery.millijoules == 0) {
            throw new IllegalArgumentException(
                    Quote.of(text) + " is not cr2032, 2xAA, or a rating above zero such as 1200mAh@3.6V");
        }
        return battery;
    }

    private static Battery rated(String name, double milliampHours, double volts) {
        return new Battery(
                name + " of " + SenmlWriter.decimal(milliampHours) + " mAh at " + SenmlWriter.decimal(volts) + " V",
                milliampHours * volts * 3600);
    }
}
