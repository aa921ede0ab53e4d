package dev.roost.app.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.verifier.internal.SenmlWriter;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Readings from the REST API, for people. */
final class HistoryLines {
    private HistoryLines() {}

    /** A line for each record, such as {@code 2026-03-01T08:00:00Z  /temp  #7  t = 21.5 Cel}. */
    static List<String> of(JsonNode reading) {
        String path = reading.path("topic").asText().replaceFirst("^/ps/data/[^/]*", "");
        return reading.path("records")
                .valueStream()
                .map(record -> String.join(
                        "  ",
                        RecordTime.of(Math.floor(record.path("t").asDouble())),
                        path,
                        reading.hasNonNull("sequence")
                                ? "#" + reading.path("sequence")
                                : "(" + reading.path("protection").asText() + ")",
                        value(record)))
                .toList();
    }

    private static String value(JsonNode record) {
        StringJoiner text = new StringJoiner(" ").add(record.path("n").asText()).add("=");
        record.optional("v").ifPresent(number -> text.add(SenmlWriter.decimal(number.asDouble())));
        Stream.of("vs", "vb", "vd")
                .filter(record::has)
                .forEach(name -> text.add(record.get(name).toString()));
        record.optional("s").ifPresent(sum -> text.add("sum " + SenmlWriter.decimal(sum.asDouble())));
        record.optional("u").ifPresent(unit -> text.add(unit.asText()));
        return text.toString();
    }
}
