package dev.roost.radio.handshake;

import dev.roost.channel.IdentityKey;
import java.nio.ByteBuffer;
import java.util.Optional;

/** The gateway's handshake between flights 3 and 4, while it decides on the node. */
public final class Proven {
    private final Claimant node;
    private final Suite suite;
    private final Optional<IdentityKey> signer;
    private final Transcript soFar;
    private final byte[] master;

    /** Flight 4, and what it will make the node believe. */
    public record Confirmed(byte[] flight, Agreement agreement) {}

    Proven(Claimant node, Suite suite, Optional<IdentityKey> signer, Transcript soFar, byte[] master) {
        this.node = node;
        this.suite = suite;
        this.signer = signer;
        this.soFar = soFar;
        this.master = master;
    }

    public Claimant node() {
        return node;
    }

    public Confirmed confirm(int shortAddress) {
        Transcript transcript = soFar.copy();
        FlightWriter out = new FlightWriter(transcript, Role.RESPONDER);
        out.add(
                MessageType.ADDRESS,
                ByteBuffer.allocate(2).putChar((char) shortAddress).array());
        signer.ifPresent(key -> {
            out.add(MessageType.CERTIFICATE, key.publicPoint().encode());
            out.addSignature(key);
        });
        out.addFinished(master);
        return new Confirmed(
                out.bytes(), new Agreement(node.identity(), suite, shortAddress, transcript.linkKey(master)));
    }
}
