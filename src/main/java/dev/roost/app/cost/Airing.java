package dev.roost.app.cost;

import dev.roost.app.cli.CommandFailure;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.Fragments;
import dev.roost.radio.frame.Hop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.frame.Udp;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The frames that carry a conversation, from the radio's own encoder. */
record Airing(List<MacFrame> sent, List<MacFrame> received) {
    private static final Hop LINK = new Hop(MacAddress.DEFAULT_PAN, MacAddress.ofShort(1), MacAddress.GATEWAY);
    private static final Hop HANDSHAKE = new Hop(MacAddress.DEFAULT_PAN, MacAddress.ofExtended(1), MacAddress.GATEWAY);

    static Airing onLink(Conversation conversation, SecurityLevel level) {
        return new Airing(
                frames(conversation.sent(), payload -> new Udp(Udp.NODE_PORT, Udp.COAP_PORT, payload), LINK, level),
                frames(
                        conversation.received(),
                        payload -> new Udp(Udp.COAP_PORT, Udp.NODE_PORT, payload),
                        LINK.back(),
                        level));
    }

    static Airing ofHandshake(Conversation flights) {
        return new Airing(
                frames(flights.sent(), Udp::handshake, HANDSHAKE, SecurityLevel.NONE),
                frames(flights.received(), Udp::handshake, HANDSHAKE.back(), SecurityLevel.NONE));
    }

    private static List<MacFrame> frames(
            List<byte[]> payloads, Function<byte[], Udp> datagram, Hop hop, SecurityLevel level) {
        List<MacFrame> frames = new ArrayList<>();
        try {
            for (byte[] payload : payloads) {
                for (byte[] frame :
                        Fragments.of(datagram.apply(payload), hop, level, 0).frames(new byte[16], 1, 0)) {
                    frames.add(MacFrame.parse(frame));
                }
            }
        } catch (Dropped e) {
            throw new CommandFailure(
                    "the model needs a reading that fits one datagram in every envelope; " + e.getMessage(), e);
        }
        return frames;
    }

    int frames() {
        return sent.size() + received.size();
    }

    /** With each frame's FCS. */
    int bytes() {
        return Stream.concat(sent.stream(), received.stream())
                .mapToInt(frame -> frame.header().length + frame.body().length + MacFrame.FCS_BYTES)
                .sum();
    }
}
