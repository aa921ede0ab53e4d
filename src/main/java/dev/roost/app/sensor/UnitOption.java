package dev.roost.app.sensor;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.internal.Quote;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Option;

/** The {@code --unit} option. */
final class UnitOption {
    @Option(
            names = "--unit",
            paramLabel = "NAME=UNIT",
            split = ",",
            description = "The SenML unit of a value, such as temp=Cel.")
    private Map<String, String> units = new LinkedHashMap<>();

    /** The unit of each name that has one. The function spells a typed name as the known ones are spelled. */
    Map<String, String> among(Collection<String> names, UnaryOperator<String> spelling) {
        Map<String, String> byName = new HashMap<>();
        units.forEach((typed, unit) -> {
            String name = spelling.apply(typed);
            if (!names.contains(name)) {
                throw new CommandFailure(
                        "--unit names " + Quote.of(typed) + ", which is not one of " + String.join(", ", names));
            }
            byName.put(name, unit);
        });
        return byName;
    }
}
