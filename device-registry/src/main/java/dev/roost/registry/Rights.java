package dev.roost.registry;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.Optional;

/** What a sender may do without a signature. A peer is the identity at the other end of an authenticated channel. */
public record Rights(DeviceRegistry registry, Applications applications, Policy policy) {
    /** What the operator has chosen. */
    public record Policy(boolean unsignedAllowed, boolean readingClosed, boolean signaturesRequired) {}

    /** A device's revocation wins, also over being listed as an application. */
    public boolean admits(Identity peer) {
        return registry.find(peer)
                .map(device -> !device.revoked())
                .orElseGet(() -> applications.find(peer).isPresent());
    }

    /** For every request. */
    public void check(Optional<Identity> peer, boolean readsData) throws Refusal {
        if (peer.isPresent() && !admits(peer.get())) {
            throw new Refusal(Reason.REVOKED, "the operator no longer admits this channel's key");
        }
        if (readsData
                && policy.readingClosed
                && peer.flatMap(applications::find).filter(Application::mayRead).isEmpty()) {
            throw peer.isEmpty()
                    ? new Refusal(Reason.CHANNEL_REQUIRED, "only applications may read here, over DTLS or OSCORE")
                    : new Refusal(Reason.NOT_AUTHORIZED, "only an application with the right to read may do this");
        }
    }

    public boolean mayWritePlain(Optional<Identity> peer) {
        return policy.unsignedAllowed
                || peer.flatMap(applications::find).filter(Application::mayOwn).isPresent();
    }

    /** For making or changing a plain registration or topic. */
    public void requireMayWritePlain(Optional<Identity> peer) throws Refusal {
        if (!mayWritePlain(peer)) {
            throw peer.isEmpty()
                    ? new Refusal(
                            Reason.SIGNATURE_REQUIRED, "this gateway takes no unsigned writes (see --allow-unsigned)")
                    : new Refusal(Reason.NOT_AUTHORIZED, "only an application with the right to own may do this");
        }
    }

    /** First come, first remembered (RFC 9176, section 7.5). */
    public static void requireOwner(Optional<Identity> owner, Optional<Identity> peer) throws Refusal {
        if (owner.isPresent() && !owner.equals(peer)) {
            throw peer.isEmpty()
                    ? new Refusal(Reason.CHANNEL_REQUIRED, "only its owner may change this, over DTLS or OSCORE")
                    : new Refusal(Reason.NOT_AUTHORIZED, "this belongs to another application");
        }
    }

    /** What nobody owns is served only while anyone may write, and lies unused on disk otherwise. */
    public boolean isServed(Optional<Identity> owner) {
        return owner.isPresent() || policy.unsignedAllowed;
    }

    /** Whether nobody could ever change or delete it again. */
    public boolean isOrphaned(Optional<Identity> owner) {
        return owner.isPresent() && !admits(owner.get());
    }

    /** For a bare reading or registration of a device. */
    public void requireMaySendBare(Device device, Identity peer) throws Refusal {
        if (!device.identity().equals(peer)) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "a channel vouches only for its own identity, " + peer);
        }
        if (policy.signaturesRequired || device.signaturesRequired()) {
            throw new Refusal(
                    Reason.SIGNATURE_REQUIRED,
                    "the operator requires signatures of this device, also inside a channel");
        }
    }
}
