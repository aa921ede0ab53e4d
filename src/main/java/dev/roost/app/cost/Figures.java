package dev.roost.app.cost;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.internal.Quote;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The published figures, but for those that the user has replaced. */
record Figures(Map<Figure, Double> replaced) {
    private static final Pattern FORM = Pattern.compile("([\\w-]+) ?= ?(\\d{1,9}(?:\\.\\d{1,9})?) ?(?:mJ)?");

    /** Reads {@code NAME=MILLIJOULES}. */
    static Figures parse(List<String> given) {
        Map<Figure, Double> replaced = new EnumMap<>(Figure.class);
        for (String text : given) {
            Matcher form = FORM.matcher(text.strip());
            if (!form.matches()) {
                throw new CommandFailure(
                        Quote.of(text) + " is not NAME=MILLIJOULES with a decimal point, such as p256-sign=12.5");
            }
            Figure figure = Arrays.stream(Figure.values())
                    .filter(known ->
                            known.toString().equalsIgnoreCase(form.group(1).replace('_', '-')))
                    .findFirst()
                    .orElseThrow(() -> new CommandFailure(
                            Quote.of(form.group(1)) + " is not one of " + Arrays.toString(Figure.values())));
            double millijoules = Double.parseDouble(form.group(2));
            if (millijoules == 0 && figure != Figure.SLEEP_DAY) {
                throw new CommandFailure(figure + " must be above zero");
            }
            replaced.put(figure, millijoules);
        }
        return new Figures(replaced);
    }

    double of(Figure figure) {
        return replaced.getOrDefault(figure, figure.millijoules);
    }

    String sourceOf(Figure figure) {
        return replaced.containsKey(figure) ? "Yours" : figure.source;
    }
}
