package dev.roost.registry;

import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A device that is, or once was, admitted. Immutable.
 *
 * @param key null until it has registered
 * @param acceptedAt when its last message was accepted, in milliseconds since 1970
 */
public record Device(
        Identity identity,
        boolean revoked,
        Details details,
        @Nullable DeviceKey key,
        Counter counter,
        long acceptedAt) {
    public static Device authorized(Identity identity) {
        return new Device(identity, false, Details.NONE, null, Counter.START, 0);
    }

    public DeviceState state() {
        if (revoked) {
            return DeviceState.REVOKED;
        }
        return key == null ? DeviceState.AUTHORIZED : DeviceState.ACTIVE;
    }

    public void requireNotRevoked() throws Refusal {
        if (revoked) {
            throw new Refusal(Reason.REVOKED, "the operator has revoked this device");
        }
    }

    Device withStanding(boolean isRevoked, Details newDetails) {
        return new Device(identity, isRevoked, newDetails, key, counter, acceptedAt);
    }

    Device withMessage(DeviceKey signer, Counter newCounter, long now) {
        return new Device(identity, revoked, details, signer, newCounter, now);
    }
}
