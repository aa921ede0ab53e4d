package dev.roost.radio.handshake;

import dev.roost.channel.IdentityKey;
import dev.roost.radio.Dropped;
import dev.roost.registry.Kit;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The gateway's handshake between flights 2 and 3. A flight that fails changes nothing. */
public final class HalfOpen {
    private final Responder.Keys keys;
    private final Suite suite;
    private final Optional<KeyShare> share;
    private final Transcript soFar;
    private final byte[] flight;

    HalfOpen(Responder.Keys keys, Suite suite, Optional<KeyShare> share, Transcript soFar, byte[] flight) {
        this.keys = keys;
        this.suite = suite;
        this.share = share;
        this.soFar = soFar;
        this.flight = flight;
    }

    /** Flight 2. */
    public byte[] flight() {
        return flight.clone();
    }

    /** Takes flight 3. */
    public Proven verify(byte[] third) throws Dropped {
        Transcript transcript = soFar.copy();
        FlightReader in = new FlightReader(transcript, Role.INITIATOR, third);
        if (share.isEmpty()) {
            Identity node = in.takeIdentity();
            byte[] master = transcript.master(keys.pairing().orElseThrow().secretWith(node));
            in.takeFinished(master);
            return new Proven(
                    new Claimant(node, Optional.empty(), Optional.empty()),
                    suite,
                    Optional.empty(),
                    transcript,
                    master);
        }
        Curve curve = suite.exchange().signing();
        byte[] peerPart = in.take(MessageType.KEY_EXCHANGE);
        DeviceKey key = in.takeKey();
        Optional<Identity> kit = takeKit(in, key);
        in.takeSignature(key, curve);
        byte[] master = transcript.master(share.get().secret(peerPart));
        in.takeFinished(master);
        IdentityKey own = curve == Curve.ED25519 ? keys.ed25519() : keys.p256();
        return new Proven(
                new Claimant(key.identity(), Optional.of(key), kit), suite, Optional.of(own), transcript, master);
    }

    private static Optional<Identity> takeKit(FlightReader in, DeviceKey key) throws Dropped {
        Set<DeviceKey> members = new HashSet<>(Set.of(key));
        while (in.nextIs(MessageType.MEMBER)) {
            if (!members.add(in.takeMember()) || key.other().length > 0) {
                throw FlightReader.bad("a kit's members differ, and have no other information");
            }
        }
        return members.size() == 1 ? Optional.empty() : Optional.of(Kit.identityOf(members));
    }
}
