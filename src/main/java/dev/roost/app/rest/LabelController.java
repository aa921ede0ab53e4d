package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.roost.app.provisioning.Label;
import dev.roost.registry.Details;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Kit;
import dev.roost.verifier.Identity;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.stream.Stream;

/** QR labels. They can be made for any identity, since a label usually comes before the device is authorized. */
@Controller("/api/v1/labels")
@ExecuteOn(TaskExecutors.BLOCKING)
final class LabelController {
    private static final int MAX_LABELS = 100;

    private final DeviceRegistry registry;

    LabelController(DeviceRegistry registry) {
        this.registry = registry;
    }

    /** Gives a label, with its QR code as SVG, for each identity in devices and in kits (separated by commas; 100 at most). */
    @Get
    JsonNode labels(@QueryValue(defaultValue = "") String devices, @QueryValue(defaultValue = "") String kits) {
        List<Label> labels = Stream.concat(
                        identities(kits)
                                .map(kit -> new Label(
                                        kit,
                                        true,
                                        registry.kits()
                                                .find(kit)
                                                .map(Kit::details)
                                                .orElse(Details.NONE))),
                        identities(devices)
                                .map(device -> new Label(
                                        device,
                                        false,
                                        registry.find(device)
                                                .map(Device::details)
                                                .orElse(Details.NONE))))
                .toList();
        if (labels.isEmpty() || labels.size() > MAX_LABELS) {
            throw Problem.badRequest("devices and kits name 1 to 100 identities in all, not " + labels.size());
        }
        ObjectNode answer = JsonNodeFactory.instance.objectNode();
        ArrayNode items = answer.putArray("items");
        labels.forEach(label -> items.addObject()
                .put("identity", label.identity().toString())
                .put("kit", label.kit())
                .put("name", label.details().name())
                .put("location", label.details().location())
                .put("code", label.code())
                .put("svg", label.svg()));
        return answer;
    }

    private static Stream<Identity> identities(String list) {
        return Splitter.on(',').omitEmptyStrings().splitToStream(list).map(Inputs::identity);
    }
}
