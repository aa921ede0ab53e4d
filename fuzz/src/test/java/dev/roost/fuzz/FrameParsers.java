package dev.roost.fuzz;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.radio.Dropped;
import dev.roost.radio.frame.Fragments;
import dev.roost.radio.frame.Hop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Reassembly;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.frame.Udp;
import dev.roost.radio.frame.Zep;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;

/** The radio's layers, each by itself, since a checksum or a MIC hides one from mutations of the next. */
final class FrameParsers {
    private static final Hop HOP = new Hop(MacAddress.DEFAULT_PAN, MacAddress.ofShort(1), MacAddress.GATEWAY);
    private static final byte[] LINK_KEY = new byte[16];

    private FrameParsers() {}

    static List<Parser> all() {
        byte[] frame = fragments(10).frames(LINK_KEY, 1, 1).get(0);
        return List.of(
                Parser.ofBytes("ZEP", Dropped.class, FrameParsers::zep, new Zep(11, frame).encode()),
                Parser.ofBytes(
                        "MAC frame",
                        Dropped.class,
                        input -> MacFrame.parse(input).open(LINK_KEY, 1, SecurityLevel.NONE),
                        frame),
                Parser.ofSeries(
                        "6LoWPAN",
                        Dropped.class,
                        FrameParsers::reassemble,
                        fragments(10).payloads(),
                        fragments(200).payloads()));
    }

    private static Fragments fragments(int bytes) {
        return surely(() ->
                Fragments.of(new Udp(Udp.NODE_PORT, Udp.COAP_PORT, new byte[bytes]), HOP, SecurityLevel.ENC_MIC_32, 1));
    }

    private static void zep(byte[] input) throws Dropped {
        Zep packet = Zep.parse(input);
        assertThat(surely(() -> Zep.parse(packet.encode())).frame()).isEqualTo(packet.frame());
    }

    private static void reassemble(List<byte[]> payloads) throws Dropped {
        Reassembly reassembly = new Reassembly(Clock.fixed(NOW, ZoneOffset.UTC), () -> {});
        for (byte[] payload : payloads) {
            reassembly
                    .take(HOP, payload)
                    .ifPresent(datagram -> assertThat(datagram.payload()).hasSizeLessThanOrEqualTo(Udp.MAX_PAYLOAD));
        }
    }
}
