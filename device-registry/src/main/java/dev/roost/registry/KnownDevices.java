package dev.roost.registry;

import com.google.common.collect.Collections2;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The devices in memory. A reading overwrites its device's counter in place: new objects that last until the next
 * reading would keep the garbage collector going through the whole fleet.
 */
final class KnownDevices {
    private final Map<Identity, Slot> slots = new ConcurrentHashMap<>();

    Optional<Device> find(Identity identity) {
        return Optional.ofNullable(slots.get(identity)).map(Slot::device);
    }

    boolean contains(Identity identity) {
        return slots.containsKey(identity);
    }

    int size() {
        return slots.size();
    }

    Collection<Device> all() {
        return Collections.unmodifiableCollection(Collections2.transform(slots.values(), Slot::device));
    }

    /** Never lowers a counter. Returns true if the device was not known. */
    boolean remember(Device device) {
        Slot known = slots.putIfAbsent(device.identity(), new Slot(device));
        if (known != null) {
            known.replace(device);
        }
        return known == null;
    }

    void raise(Identity identity, Counter counter, long acceptedAt) {
        Slot slot = slots.get(identity);
        if (slot != null) {
            slot.raise(counter, acceptedAt);
        }
    }

    void remove(Identity identity) {
        slots.remove(identity);
    }

    private static final class Slot {
        private final Identity identity;
        private Device.Revocation revocation;
        private Details details;
        private @Nullable DeviceKey key;
        private @Nullable Identity kit;
        private long restoresSeen;
        private boolean signaturesRequired;
        private long sequence;
        private byte[] fingerprint;
        private long acceptedAt;

        Slot(Device device) {
            identity = device.identity();
            take(device);
        }

        synchronized Device device() {
            Counter counter = Counter.of(sequence, fingerprint);
            return new Device(
                    identity, revocation, details, key, kit, restoresSeen, counter, acceptedAt, signaturesRequired);
        }

        synchronized void replace(Device device) {
            take(device.raisedTo(Counter.of(sequence, fingerprint), acceptedAt));
        }

        private void take(Device device) {
            revocation = device.revocation();
            details = device.details();
            key = device.key();
            kit = device.kit();
            restoresSeen = device.restoresSeen();
            signaturesRequired = device.signaturesRequired();
            sequence = device.counter().sequence();
            fingerprint = device.counter().fingerprint();
            acceptedAt = device.acceptedAt();
        }

        synchronized void raise(Counter counter, long time) {
            if (counter.sequence() == 0) {
                acceptedAt = time;
            } else if (counter.sequence() > sequence) {
                byte[] given = counter.fingerprint();
                if (given.length == fingerprint.length) {
                    System.arraycopy(given, 0, fingerprint, 0, given.length);
                } else {
                    fingerprint = given;
                }
                sequence = counter.sequence();
                acceptedAt = time;
            }
        }
    }
}
