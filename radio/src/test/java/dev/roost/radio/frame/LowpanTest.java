package dev.roost.radio.frame;

import static dev.roost.radio.Samples.assertDropped;
import static dev.roost.radio.Samples.bytes;
import static dev.roost.radio.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LowpanTest {
    private static final Hop HOP = new Hop(0x5253, MacAddress.ofShort(0x0102), MacAddress.GATEWAY);
    private static final String NODE = "fe80000000000000 000000fffe000102";
    private static final String GATEWAY = "fe80000000000000 000000fffe000000";
    /** The UDP checksum of the payload abcd from port 61616 to 5683, and that payload. */
    private static final String REST = "5125 abcd";

    private final AtomicInteger abandoned = new AtomicInteger();
    private final Reassembly reassembly = new Reassembly(Clock.systemUTC(), abandoned::incrementAndGet);

    private static List<byte[]> fragments(Hop hop, int tag) throws Dropped {
        return Fragments.of(Udp.handshake(bytes(300)), hop, SecurityLevel.NONE, tag)
                .payloads();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7e33 f2 b0 1633",
                "7e33 f0 f0b0 1633",
                "7f22 0102 0000 f2 b0 1633",
                "7d11 000000fffe000102 000000fffe000000 f2 b0 1633",
                "7633 00 f2 b0 1633",
                "6e33 000001 f2 b0 1633",
                "6000 00000001 11 40" + NODE + GATEWAY + "f0b0 1633 000a",
                "41 60000000 000a 11 40" + NODE + GATEWAY + "f0b0 1633 000a"
            })
    void everyStatelessFormGivesTheSameDatagram(String header) throws Exception {
        assertThat(reassembly.take(HOP, hex(header + REST)).orElseThrow())
                .usingRecursiveComparison()
                .isEqualTo(new Udp(61616, 5683, hex("abcd")));
    }

    @ParameterizedTest
    @CsvSource({
        "7e23 0103 f2 b0 1633, WRONG_ADDRESS",
        "7e33 f2 b1 1633, BAD_CHECKSUM",
        "7e33 f6 b0 1633, UNSUPPORTED",
        "7e3b 01 f2 b0 1633, UNSUPPORTED",
        "7ef3 00 f2 b0 1633, UNSUPPORTED",
        "7a33 3a, UNSUPPORTED",
        "7a33 11 f0b0 1633 000b, MALFORMED",
        "7e03, MALFORMED",
        "c501 0001 7e33 f2 b0 1633, TOO_LARGE",
        "c02f 0001 7e33 f2 b0 1633, BAD_FRAGMENT",
        "c031 0001 7e33 f2 b0 1633, BAD_FRAGMENT",
        "e100 0001 10, BAD_FRAGMENT"
    })
    void otherFormsAreDroppedWithTheirReason(String header, Drop reason) {
        assertDropped(reason, () -> reassembly.take(HOP, hex(header + REST)));
    }

    @Property(seed = "1", tries = 300)
    void anyDatagramComesThroughItsFrames(
            @ForAll @IntRange(max = 1232) int length,
            @ForAll SecurityLevel level,
            @ForAll @IntRange(min = 0xef80, max = 0xf0c0) int from,
            @ForAll @IntRange(min = 0xef80, max = 0xf0c0) int to)
            throws Exception {
        Udp sent = new Udp(from, to, bytes(length));
        List<Udp> received = new ArrayList<>();
        for (byte[] frame : Fragments.of(sent, HOP, level, length).frames(bytes(16), 1, 0)) {
            assertThat(frame).hasSizeLessThanOrEqualTo(125);
            reassembly
                    .take(HOP, MacFrame.parse(frame).open(bytes(16), 1, level))
                    .ifPresent(received::add);
        }
        assertThat(received).singleElement().satisfies(datagram -> {
            assertThat(datagram.payload()).isEqualTo(sent.payload());
            assertThat(List.of(datagram.sourcePort(), datagram.destinationPort()))
                    .containsExactly(from, to);
        });
    }

    @Test
    void aStrayFragmentDoesNotSpoilItsDatagram() throws Exception {
        List<byte[]> parts = fragments(HOP, 1);
        assertThat(reassembly.take(HOP, parts.get(0))).isEmpty();
        assertDropped(Drop.BAD_FRAGMENT, () -> reassembly.take(HOP, parts.get(2)));
        assertDropped(
                Drop.BAD_FRAGMENT, () -> reassembly.take(HOP, fragments(HOP, 2).get(1)));
        assertThat(reassembly.take(HOP, parts.get(1))).isEmpty();
        assertDropped(Drop.BAD_FRAGMENT, () -> reassembly.take(HOP, parts.get(1)));
        assertThat(reassembly.take(HOP, parts.get(2)).orElseThrow().payload()).isEqualTo(bytes(300));
    }

    @Test
    void unfinishedDatagramsAreBounded() throws Exception {
        for (int sender = 0; sender < 1100; sender++) {
            Hop hop = new Hop(1, MacAddress.ofExtended(sender), MacAddress.GATEWAY);
            assertThat(reassembly.take(hop, fragments(hop, 1).get(0))).isEmpty();
        }
        assertThat(abandoned).hasValue(1100 - 1024);
    }
}
