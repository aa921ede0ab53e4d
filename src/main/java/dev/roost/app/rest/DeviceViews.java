package dev.roost.app.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.DeviceState;
import dev.roost.registry.PendingDevice;
import dev.roost.registry.RecentRefusal;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.TopicPaths;
import io.micronaut.http.HttpStatus;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Devices as the API shows them. */
@Singleton
final class DeviceViews {
    private final DeviceRegistry registry;
    private final SignedRegistrations registrations;

    DeviceViews(DeviceRegistry registry, SignedRegistrations registrations) {
        this.registry = registry;
        this.registrations = registrations;
    }

    Optional<ObjectNode> find(Identity identity) {
        return registry.find(identity)
                .map(this::show)
                .or(() -> registry.findPending(identity).map(this::show));
    }

    ObjectNode require(Identity identity) {
        return find(identity)
                .orElseThrow(() -> new Problem(HttpStatus.NOT_FOUND, "no device has the identity " + identity));
    }

    private ObjectNode show(Device device) {
        DeviceKey key = device.key();
        return show(device, device.state())
                .put("curve", key == null ? null : key.curve())
                .put(
                        "lastSeenAt",
                        key == null
                                ? null
                                : Instant.ofEpochMilli(device.acceptedAt()).toString());
    }

    private ObjectNode show(PendingDevice pending) {
        return show(Device.authorized(pending.identity()), DeviceState.PENDING)
                .put("curve", pending.curve())
                .put("lastSeenAt", pending.lastSeenAt().toString());
    }

    private ObjectNode show(Device device, DeviceState state) {
        Identity identity = device.identity();
        ObjectNode view = JsonNodeFactory.instance
                .objectNode()
                .put("identity", identity.toString())
                .put("state", state.toString())
                .put("name", device.details().name())
                .put("location", device.details().location())
                .put("sequence", device.counter().sequence());
        ArrayNode topics = view.putArray("topics");
        registrations
                .find(identity)
                .ifPresent(registration ->
                        registration.links().forEach(link -> topics.add(TopicPaths.target(identity, link.target()))));
        return view.set(
                "lastRefusal",
                registry.lastRefusal(identity).map(DeviceViews::show).orElse(null));
    }

    private static ObjectNode show(RecentRefusal refusal) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("reason", refusal.reason().toString())
                .put("explanation", refusal.explanation())
                .put("at", refusal.at().truncatedTo(ChronoUnit.MILLIS).toString());
    }
}
