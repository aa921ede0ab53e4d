package dev.roost.app.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.DeviceState;
import dev.roost.registry.PendingDevice;
import dev.roost.registry.RecentRefusal;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.TopicPaths;
import io.micronaut.http.HttpStatus;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Devices as the API shows them. */
@Singleton
final class DeviceViews {
    private final DeviceRegistry registry;
    private final SignedRegistrations registrations;
    private final Clock clock;

    DeviceViews(DeviceRegistry registry, SignedRegistrations registrations, Clock clock) {
        this.registry = registry;
        this.registrations = registrations;
        this.clock = clock;
    }

    Optional<ObjectNode> find(Identity identity) {
        return registry.find(identity)
                .map(this::show)
                .or(() -> registry.findPending(identity).map(this::show));
    }

    ObjectNode require(Identity identity) {
        return find(identity).orElseThrow(() -> unknown(identity));
    }

    static Problem unknown(Identity identity) {
        return new Problem(HttpStatus.NOT_FOUND, "no device has the identity " + identity);
    }

    boolean isRevoked(Identity identity) {
        return registry.find(identity).filter(Device::revoked).isPresent();
    }

    /** Whether it is active, but has sent nothing for as long as it said that its registration would last. */
    boolean isSilent(Device device) {
        return !device.revoked()
                && registrations
                        .find(device.identity())
                        .filter(registration -> registration.lease().hasExpired(clock.millis()))
                        .isPresent();
    }

    private ObjectNode show(Device device) {
        DeviceKey key = device.key();
        return show(device, device.state(), device.kit())
                .put("curve", key == null ? null : key.curve())
                .put(
                        "lastSeenAt",
                        key == null
                                ? null
                                : Instant.ofEpochMilli(device.acceptedAt()).toString());
    }

    ObjectNode show(PendingDevice pending) {
        return show(Device.authorized(pending.identity(), Counter.START), DeviceState.PENDING, pending.kit())
                .put("curve", pending.curve())
                .put("lastSeenAt", pending.lastSeenAt().toString());
    }

    private ObjectNode show(Device device, DeviceState state, @Nullable Identity kit) {
        Identity identity = device.identity();
        Optional<SignedRegistration> registration = registrations.find(identity);
        ObjectNode view = JsonNodeFactory.instance
                .objectNode()
                .put("identity", identity.toString())
                .put("state", state.toString())
                .put("name", device.details().name())
                .put("location", device.details().location())
                .put("sequence", device.counter().sequence())
                .put("silent", isSilent(device))
                .put("signaturesRequired", device.signaturesRequired())
                .put(
                        "lifetime",
                        registration.map(current -> current.lease().seconds()).orElse(null))
                .put("kit", kit == null ? null : kit.toString());
        ArrayNode topics = view.putArray("topics");
        registration.ifPresent(current ->
                current.links().forEach(link -> topics.add(TopicPaths.target(identity, link.target()))));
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
