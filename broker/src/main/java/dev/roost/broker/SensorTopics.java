package dev.roost.broker;

import com.google.common.collect.Iterables;
import dev.roost.directory.Directory;
import dev.roost.directory.link.Link;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.function.Consumer;

/** The topics that applications can read: those of each device's current registration, unless it is revoked. */
public final class SensorTopics {
    private final DeviceRegistry registry;
    private final SignedRegistrations registrations;
    private final Directory directory;

    public SensorTopics(DeviceRegistry registry, SignedRegistrations registrations, Directory directory) {
        this.registry = registry;
        this.registrations = registrations;
        this.directory = directory;
    }

    /** The topic's link, as the device registered it. */
    public Link require(Identity identity, String path) throws Refusal {
        if (registry.find(identity).filter(Device::revoked).isPresent()) {
            throw new Refusal(Reason.UNKNOWN_TOPIC, "the device is revoked");
        }
        return registrations.find(identity).stream()
                .flatMap(registration -> registration.links().stream())
                .filter(link -> link.target().equals(path))
                .findFirst()
                .orElseThrow(() -> new Refusal(Reason.UNKNOWN_TOPIC, "no device has this topic"));
    }

    /** The registrations whose topics are readable, in the order in which they were first made. */
    public Iterable<SignedRegistration> all() {
        return Iterables.filter(directory.all(), SignedRegistration.class);
    }

    /** Adds a listener that hears when a device may have lost topics. */
    public void onChange(Consumer<Identity> listener) {
        registrations.onChange(listener);
    }
}
