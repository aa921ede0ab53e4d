package dev.roost.app.watch;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.roost.app.cli.Terminal;
import dev.roost.verifier.SenmlRecord;
import dev.roost.verifier.Topic;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.internal.SenmlWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Writes verified readings for people and for programs. */
public final class ReadingLines {
    private ReadingLines() {}

    /** A line for each record. */
    static List<String> text(VerifiedReading reading) {
        Topic topic = reading.topic();
        return reading.records().stream()
                .map(record -> String.join(
                        "  ",
                        time(record),
                        topic.key().identity() + topic.path(),
                        "#" + reading.sequence(),
                        value(record)))
                .toList();
    }

    /** One line, shaped like an item of the gateway's feed. */
    static String json(VerifiedReading reading) {
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("identity", reading.topic().key().identity().toString())
                .put("topic", reading.topic().target())
                .put("sequence", reading.sequence())
                .put("receivedAt", reading.receivedAt().toString());
        ArrayNode records = line.putArray("records");
        reading.records().forEach(record -> records.addRawValue(new RawValue(record.toJson())));
        return Terminal.plain(line.toString());
    }

    /** Such as {@code temp = 21.5 Cel}. */
    public static String value(SenmlRecord record) {
        StringJoiner text = new StringJoiner(" ").add(record.name()).add("=");
        record.value().ifPresent(number -> text.add(SenmlWriter.decimal(number)));
        record.booleanValue().ifPresent(flag -> text.add(flag.toString()));
        record.stringValue()
                .ifPresent(string -> text.add(TextNode.valueOf(string).toString()));
        record.dataValue().ifPresent(bytes -> text.add("0x" + HexFormat.of().formatHex(bytes)));
        record.sum().ifPresent(sum -> text.add("sum " + SenmlWriter.decimal(sum)));
        record.unit().ifPresent(text::add);
        return Terminal.plain(text.toString());
    }

    private static String time(SenmlRecord record) {
        return Instant.ofEpochMilli(Math.round(record.time() * 1000))
                .truncatedTo(ChronoUnit.SECONDS)
                .toString();
    }
}
