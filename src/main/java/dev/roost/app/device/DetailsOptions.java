package dev.roost.app.device;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name and place a device or a kit. */
final class DetailsOptions {
    @Option(names = "--name", paramLabel = "TEXT", description = "What people call it; '' clears it.")
    private @Nullable String name;

    @Option(names = "--location", paramLabel = "TEXT", description = "Where it is; '' clears it.")
    private @Nullable String location;

    /** A field that is null keeps its value. */
    ObjectNode toJson() {
        return JsonNodeFactory.instance.objectNode().put("name", name).put("location", location);
    }
}
