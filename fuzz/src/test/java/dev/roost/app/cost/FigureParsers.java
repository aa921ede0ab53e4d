package dev.roost.app.cost;

import dev.roost.app.cli.CommandFailure;
import dev.roost.fuzz.Parser;
import java.util.List;

/** The figures that a user gives to the cost model. */
public final class FigureParsers {
    private FigureParsers() {}

    public static List<Parser> all() {
        return List.of(Parser.ofText(
                "figure", CommandFailure.class, text -> Figures.parse(List.of(text)), "p256-sign = 12.5 mJ"));
    }
}
