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
 * @param kit the kit that it has proven to be part of, if any
 * @param restoresSeen how often the database had been restored when it last registered
 * @param acceptedAt when its last message was accepted, in milliseconds since 1970
 * @param signaturesRequired whether it must sign even inside an authenticated channel
 */
public record Device(
        Identity identity,
        Revocation revocation,
        Details details,
        @Nullable DeviceKey key,
        @Nullable Identity kit,
        long restoresSeen,
        Counter counter,
        long acceptedAt,
        boolean signaturesRequired) {
    /** Whether a device is shut out, and by whose revocation. */
    public enum Revocation {
        NONE,
        OWN,
        /** Authorizing the kit again lifts it. */
        WITH_KIT
    }

    /** A device that has not registered. Its counter is above zero if it has been deleted before. */
    public static Device authorized(Identity identity, Counter floor) {
        return new Device(identity, Revocation.NONE, Details.NONE, null, null, 0, floor, 0, false);
    }

    public boolean revoked() {
        return revocation != Revocation.NONE;
    }

    public DeviceState state() {
        if (revoked()) {
            return DeviceState.REVOKED;
        }
        return key == null ? DeviceState.AUTHORIZED : DeviceState.ACTIVE;
    }

    public void requireNotRevoked() throws Refusal {
        if (revoked()) {
            throw new Refusal(Reason.REVOKED, "the operator has revoked this device");
        }
    }

    Device withStanding(Revocation newRevocation, Details newDetails) {
        return new Device(
                identity, newRevocation, newDetails, key, kit, restoresSeen, counter, acceptedAt, signaturesRequired);
    }

    Device withKit(@Nullable Identity provenKit) {
        return new Device(
                identity, revocation, details, key, provenKit, restoresSeen, counter, acceptedAt, signaturesRequired);
    }

    /** This device, unless the other counter is higher than its own. */
    Device raisedTo(Counter other, long otherAcceptedAt) {
        return other.sequence() <= counter.sequence()
                ? this
                : new Device(
                        identity,
                        revocation,
                        details,
                        key,
                        kit,
                        restoresSeen,
                        other,
                        otherAcceptedAt,
                        signaturesRequired);
    }

    Device withMessage(DeviceKey signer, long restores, Counter newCounter, long now) {
        return new Device(identity, revocation, details, signer, kit, restores, newCounter, now, signaturesRequired);
    }

    Device requiringSignatures(boolean required) {
        return new Device(identity, revocation, details, key, kit, restoresSeen, counter, acceptedAt, required);
    }
}
