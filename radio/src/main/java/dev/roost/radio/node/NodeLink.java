package dev.roost.radio.node;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.Fragments;
import dev.roost.radio.frame.Hop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Reassembly;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.frame.Udp;
import dev.roost.radio.handshake.Agreement;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** A node's end of one link. Its counters are only in memory, so it lives no longer than its process. For one thread. */
public final class NodeLink {
    private final Agreement agreement;
    private final long extendedAddress;
    private final Hop hop;
    private final Reassembly reassembly = new Reassembly(Clock.systemUTC(), () -> {});
    private long nextSent;
    private long nextReceived;

    public NodeLink(Agreement agreement, int pan, long extendedAddress) {
        this.agreement = agreement;
        this.extendedAddress = extendedAddress;
        hop = new Hop(pan, MacAddress.ofShort(agreement.shortAddress()), MacAddress.GATEWAY);
    }

    public Agreement agreement() {
        return agreement;
    }

    /** The frames that carry a CoAP datagram to the gateway. */
    public List<byte[]> protect(byte[] coap) throws Dropped {
        Fragments fragments = Fragments.of(
                new Udp(Udp.NODE_PORT, Udp.COAP_PORT, coap),
                hop,
                agreement.suite().level(),
                (int) nextSent);
        if (nextSent + fragments.count() > MacFrame.COUNTER_LIMIT) {
            throw new Dropped(Drop.COUNTER_EXHAUSTED, "the link needs a new key");
        }
        nextSent += fragments.count();
        return fragments.frames(agreement.key(), extendedAddress, nextSent - fragments.count());
    }

    /** A CoAP datagram from the gateway, once this frame has completed one. */
    public Optional<byte[]> open(MacFrame frame) throws Dropped {
        if (!frame.hop().equals(hop.back())) {
            throw new Dropped(Drop.WRONG_ADDRESS, "the frame is not on this link");
        }
        byte[] payload = frame.open(
                agreement.key(), MacAddress.GATEWAY_EXTENDED, agreement.suite().level());
        if (frame.level() != SecurityLevel.NONE) {
            if (frame.counter() < nextReceived) {
                throw new Dropped(Drop.REPLAY, "the frame counter is not above the last");
            }
            nextReceived = frame.counter() + 1;
        }
        return reassembly.take(frame.hop(), payload).map(Udp::payload);
    }
}
