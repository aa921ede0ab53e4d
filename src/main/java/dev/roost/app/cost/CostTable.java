package dev.roost.app.cost;

import dev.roost.verifier.internal.SenmlWriter;
import java.util.List;
import java.util.Locale;

/** The model's results and figures as text. */
final class CostTable {
    private static final String ROW = "%-31s %5s %6s %6s %8s  %6s %6s %7s  %9s %12s%n";

    private CostTable() {}

    static String results(List<Group> groups, Budget budget) {
        StringBuilder text = new StringBuilder(
                String.format("%-31s %28s  %21s%n", "", "-------- a reading ---------", "----- a set-up ------"));
        text.append(String.format(
                ROW, "", "bytes", "frames", "on air", "mJ", "bytes", "frames", "mJ", "mJ a day", "battery life"));
        for (Group group : groups) {
            text.append(String.format("%s%n", group.heading()));
            for (Choice choice : group.choices()) {
                Expense reading = choice.reading();
                Expense setup = choice.setup();
                text.append(String.format(
                        ROW,
                        "  " + choice.name(),
                        reading.bytes(),
                        reading.frames(),
                        reading.airBytes(),
                        number("%.2f", reading.millijoules()),
                        setup.bytes(),
                        setup.frames(),
                        number("%.0f", setup.millijoules()),
                        number("%,.0f", budget.millijoulesADay(choice)),
                        budget.life(choice)));
            }
        }
        return text.toString();
    }

    static String crossCheck(Budget budget) {
        return String.format(
                Locale.ROOT,
                "With no radio and no sleep, this battery gives a secure element %,d EDHOC sessions or %,d OSCORE messages.%n",
                budget.affords(Figure.ELEMENT_SESSION),
                budget.affords(Figure.ELEMENT_ENCRYPT));
    }

    static String figures(Figures figures) {
        StringBuilder text = new StringBuilder(String.format(
                "Figures in mJ; --figure NAME=MILLIJOULES replaces one, and docs/costs.md has the references.%n"));
        for (Figure figure : Figure.values()) {
            text.append(String.format(
                    "  %-16s %8s  %-31s %s%n",
                    figure, SenmlWriter.decimal(figures.of(figure)), figure.meaning, figures.sourceOf(figure)));
        }
        return text.toString();
    }

    private static String number(String format, double value) {
        return String.format(Locale.ROOT, format, value);
    }
}
