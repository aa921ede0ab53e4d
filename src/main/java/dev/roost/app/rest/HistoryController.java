package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.primitives.Longs;
import dev.roost.app.history.ReadingJson;
import dev.roost.broker.History;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.util.Optional;
import org.reactivestreams.Publisher;

/** A device's stored readings. */
@Controller("/api/v1/devices")
@ExecuteOn(TaskExecutors.BLOCKING)
final class HistoryController {
    /** A page of large packs ends early, and its cursor leads on. */
    private static final int PAGE_CHARACTERS = 4 << 20;

    private static final int EXPORTS = 16;

    private final Streams exports =
            new Streams("export", EXPORTS, EXPORTS + " exports are already running; try again later");
    private final History history;
    private final DeviceRegistry registry;
    private final DeviceViews views;
    private final Clock clock;

    HistoryController(History history, DeviceRegistry registry, DeviceViews views, Clock clock) {
        this.history = history;
        this.registry = registry;
        this.views = views;
        this.clock = clock;
    }

    /** List a device's readings by topic and time of arrival, with the signed originals on request. */
    @Get("/{identity}/readings")
    JsonNode page(
            String identity,
            @QueryValue(defaultValue = "") String topic,
            @QueryValue(defaultValue = "") String from,
            @QueryValue(defaultValue = "") String to,
            @QueryValue(defaultValue = "") String order,
            @QueryValue(defaultValue = "") String signed,
            @QueryValue(defaultValue = "") String limit,
            @QueryValue(defaultValue = "") String after) {
        Identity device = Inputs.identity(identity);
        Selection selection = ReadingInputs.selection(device, topic, from, to, order, clock);
        Optional<DeviceKey> signer =
                ReadingInputs.signed(signed) ? registry.find(device).map(Device::key) : Optional.empty();
        int size = Inputs.limit(limit);
        long cursor = cursor(after);
        views.require(device);

        ObjectNode page = JsonNodeFactory.instance.objectNode();
        ArrayNode items = page.putArray("items");
        long characters = 0;
        for (StoredReading reading : history.after(selection, cursor, size + 1)) {
            if (items.size() == size || characters > PAGE_CHARACTERS) {
                return page.put("next", Long.toString(cursor));
            }
            String item = ReadingJson.of(reading, signer);
            items.addRawValue(new RawValue(item));
            characters += item.length();
            cursor = reading.position();
        }
        return page.putNull("next");
    }

    /** Download a device's readings as CSV, a row for each record. */
    @Get(value = "/{identity}/readings.csv", produces = MediaType.TEXT_CSV, headRoute = false)
    HttpResponse<Publisher<byte[]>> csv(
            HttpRequest<?> request,
            String identity,
            @QueryValue(defaultValue = "") String topic,
            @QueryValue(defaultValue = "") String from,
            @QueryValue(defaultValue = "") String to,
            @QueryValue(defaultValue = "") String order) {
        Identity device = Inputs.identity(identity);
        Selection selection = ReadingInputs.selection(device, topic, from, to, order, clock);
        views.require(device);
        return HttpResponse.ok(exports.open(Caller.of(request), new CsvExport(history, selection)))
                .contentType("text/csv; charset=utf-8")
                .header("Content-Disposition", "attachment; filename=\"" + device + ".csv\"");
    }

    private static long cursor(String after) {
        Long cursor = after.isEmpty() ? Long.valueOf(0) : Longs.tryParse(after);
        if (cursor == null || cursor < 0) {
            throw Problem.badRequest("after is the 'next' of an earlier page, not " + Quote.of(after));
        }
        return cursor;
    }

    @PreDestroy
    void close() {
        exports.close();
    }
}
