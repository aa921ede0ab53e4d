package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.primitives.Longs;
import dev.roost.broker.History;
import dev.roost.broker.StoredReading;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.SenmlWriter;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** Pages through a device's readings, oldest first. */
@Controller("/api/v1/devices")
@ExecuteOn(TaskExecutors.BLOCKING)
final class HistoryController {
    /** A page of large packs ends early, and its cursor leads on. */
    private static final int PAGE_CHARACTERS = 4 << 20;

    private final History history;
    private final DeviceViews views;

    HistoryController(History history, DeviceViews views) {
        this.history = history;
        this.views = views;
    }

    @Get("/{identity}/readings")
    JsonNode page(
            String identity, @QueryValue(defaultValue = "") String limit, @QueryValue(defaultValue = "") String after) {
        Identity device = Inputs.identity(identity);
        int size = Inputs.limit(limit);
        long cursor = cursor(after);
        views.require(device);

        ObjectNode page = JsonNodeFactory.instance.objectNode();
        ArrayNode items = page.putArray("items");
        long characters = 0;
        for (StoredReading reading : history.after(device, cursor, size + 1)) {
            if (items.size() == size || characters > PAGE_CHARACTERS) {
                return page.put("next", Long.toString(cursor));
            }
            String records = SenmlWriter.json(reading.records());
            items.addObject()
                    .put("topic", reading.topic())
                    .put("sequence", reading.sequence())
                    .put("receivedAt", reading.receivedAt().toString())
                    .putRawValue("records", new RawValue(records));
            characters += records.length();
            cursor = reading.sequence();
        }
        return page.putNull("next");
    }

    private static long cursor(String after) {
        Long cursor = after.isEmpty() ? Long.valueOf(0) : Longs.tryParse(after);
        if (cursor == null || cursor < 0) {
            throw Problem.badRequest("after is the 'next' of an earlier page, not " + Quote.of(after));
        }
        return cursor;
    }
}
