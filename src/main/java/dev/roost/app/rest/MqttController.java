package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.app.mqtt.MqttBridge;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.Optional;

/** The MQTT bridge, if there is one. */
@Controller("/api/v1/mqtt")
@ExecuteOn(TaskExecutors.BLOCKING)
final class MqttController {
    private final Optional<MqttBridge> bridge;

    MqttController(Optional<MqttBridge> bridge) {
        this.bridge = bridge;
    }

    /** Show whether the MQTT bridge delivers, and how many readings wait or were dropped. */
    @Get
    JsonNode status() {
        ObjectNode view = JsonNodeFactory.instance.objectNode();
        return bridge.map(MqttBridge::status)
                .map(status -> view.put(
                                "state",
                                !status.onDuty() ? "standby" : status.problem().isEmpty() ? "delivering" : "retrying")
                        .put("server", status.server().toString())
                        .put("problem", status.problem().orElse(null))
                        .put("waiting", status.waiting())
                        .put("dropped", status.dropped()))
                .orElseGet(() -> view.put("state", "off"));
    }
}
