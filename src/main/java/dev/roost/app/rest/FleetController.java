package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.EnumMultiset;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.DeviceState;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The fleet as a whole: counts, lists and search. */
@Controller("/api/v1")
@ExecuteOn(TaskExecutors.BLOCKING)
final class FleetController {
    private static final String SILENT = "silent";

    private final DeviceRegistry registry;
    private final DeviceViews views;

    FleetController(DeviceRegistry registry, DeviceViews views) {
        this.registry = registry;
        this.views = views;
    }

    /** Counts the devices in each state. The silent ones are among the active. */
    @Get("/fleet")
    JsonNode counts() {
        EnumMultiset<DeviceState> states = EnumMultiset.create(DeviceState.class);
        states.add(DeviceState.PENDING, registry.fleet().pending().size());
        registry.all().forEach(device -> states.add(device.state()));
        ObjectNode counts = JsonNodeFactory.instance.objectNode();
        Arrays.stream(DeviceState.values()).forEach(state -> counts.put(state.toString(), states.count(state)));
        return counts.put(
                SILENT, registry.all().stream().filter(views::isSilent).count());
    }

    /** Lists devices by identity, optionally in one state or with the text q in their identity, name or location. */
    @Get("/devices")
    JsonNode list(
            @QueryValue(defaultValue = "") String state,
            @QueryValue(defaultValue = "") String q,
            @QueryValue(defaultValue = "") String limit,
            @QueryValue(defaultValue = "") String after) {
        int size = Inputs.limit(limit);
        String wanted = state.toLowerCase(Locale.ROOT);
        Predicate<Identity> test = inState(wanted).and(containing(q));
        boolean admitted = !wanted.equals(DeviceState.PENDING.toString());
        List<Identity> found = registry.fleet()
                .list(
                        Optional.of(after).filter(text -> !text.isEmpty()).map(Inputs::identity),
                        size + 1,
                        admitted,
                        test);
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        ArrayNode items = page.putArray("items");
        found.stream().limit(size).forEach(identity -> views.find(identity).ifPresent(items::add));
        return page.put("next", found.size() > size ? found.get(size - 1).toString() : null);
    }

    private Predicate<Identity> inState(String name) {
        if (name.isEmpty()) {
            return identity -> true;
        }
        if (name.equals(SILENT)) {
            return identity -> registry.find(identity).filter(views::isSilent).isPresent();
        }
        DeviceState state = Arrays.stream(DeviceState.values())
                .filter(candidate -> candidate.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> Problem.badRequest(
                        "state is pending, authorized, active, silent or revoked, not " + Quote.of(name)));
        return identity -> registry.find(identity).map(Device::state).orElse(DeviceState.PENDING) == state;
    }

    private Predicate<Identity> containing(String search) {
        String words = Normalizer.normalize(search.strip(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
        String digits = Inputs.digits(words);
        return identity -> words.isEmpty()
                || (!digits.isEmpty() && identity.toString().contains(digits))
                || registry.find(identity)
                        .map(Device::details)
                        .filter(details -> contains(details.name(), words) || contains(details.location(), words))
                        .isPresent();
    }

    private static boolean contains(@Nullable String text, String words) {
        return text != null && text.toLowerCase(Locale.ROOT).contains(words);
    }
}
