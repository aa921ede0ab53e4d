package dev.roost.app.device;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A device, as the REST API gives it, in words for a person. */
public final class DeviceText {
    private static final String ROW = "%-32s  %-10s  %-20s  %-20s  %s";
    static final String HEADINGS = ROW.formatted("IDENTITY", "STATE", "LAST SEEN", "NAME", "LOCATION");

    private DeviceText() {}

    static List<String> row(JsonNode device) {
        return List.of(ROW.formatted(
                field(device, "identity"),
                device.path("silent").asBoolean() ? "silent" : field(device, "state"),
                time(device, "lastSeenAt"),
                field(device, "name"),
                field(device, "location")));
    }

    static List<String> state(JsonNode device) {
        return List.of(field(device, "identity") + " is " + field(device, "state") + ".");
    }

    static List<String> details(JsonNode device) {
        List<String> lines = new ArrayList<>();
        BiConsumer<String, String> line = (label, value) -> lines.add("%-14s%s".formatted(label, value));
        for (String name : List.of("identity", "state", "name", "location", "curve", "sequence")) {
            line.accept(name, field(device, name));
        }
        if (device.path("signaturesRequired").asBoolean()) {
            line.accept("signatures", "required, also in a channel");
        }
        line.accept("last seen", time(device, "lastSeenAt"));
        device.path("topics").forEach(topic -> line.accept("topic", topic.asText()));
        JsonNode refusal = device.path("lastRefusal");
        if (refusal.isObject()) {
            line.accept(
                    "last refusal",
                    time(refusal, "at") + " " + field(refusal, "reason") + ": " + field(refusal, "explanation"));
        }
        return lines;
    }

    static List<String> match(JsonNode device) {
        return List.of(
                field(device, "identity") + " is pending, last seen " + time(device, "lastSeenAt") + ".",
                field(device, "warning"),
                "To confirm: roost device add " + field(device, "identity"));
    }

    static List<String> kit(JsonNode kit) {
        List<String> lines = new ArrayList<>();
        lines.add("%s  %-10s %-20s %s"
                .formatted(field(kit, "identity"), field(kit, "state"), field(kit, "name"), field(kit, "location")));
        kit.path("members").forEach(member -> lines.add("  member " + member.asText()));
        return lines;
    }

    public static String field(JsonNode object, String name) {
        return object.path(name).asText("-");
    }

    public static String time(JsonNode object, String name) {
        return field(object, name).replaceFirst("\\.\\d+", "");
    }
}
