package dev.roost.radio.frame;

import static dev.roost.radio.Samples.assertDropped;
import static dev.roost.radio.Samples.bytes;
import static dev.roost.radio.Samples.flipped;
import static dev.roost.radio.Samples.hex;
import static dev.roost.radio.Samples.manual;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FrameTest {
    private static final Hop HOP = new Hop(0x5253, MacAddress.ofShort(0x0102), MacAddress.GATEWAY);
    private static final byte[] KEY = bytes(16);
    private static final long NODE = 0x0211223344556677L;

    private static List<byte[]> frames(int coapBytes, SecurityLevel level, long counter) throws Dropped {
        return Fragments.of(new Udp(Udp.NODE_PORT, Udp.COAP_PORT, bytes(coapBytes)), HOP, level, 7)
                .frames(KEY, NODE, counter);
    }

    @ParameterizedTest
    @EnumSource
    void eachLevelHoldsWhatTheManualSays(SecurityLevel level) throws Exception {
        Matcher row = Pattern.compile("\\| " + level.number() + " \\| `" + level + "` \\|.*\\| (\\d+) \\|\n")
                .matcher(manual());
        assertThat(row.find()).isTrue();
        int most = Integer.parseInt(row.group(1));

        assertThat(frames(most, level, 0))
                .singleElement()
                .satisfies(frame -> assertThat(frame).hasSize(125));
        assertThat(frames(most + 1, level, 0)).hasSize(2);
    }

    @Test
    void aSecuredFrameStartsAsTheManualSays() throws Exception {
        assertThat(frames(4, SecurityLevel.MIC_32, 0x0a0b0c0d).get(0))
                .startsWith(hex("4998 0d 5352 0000 0201 01 0d0c0b0a 7e33f2b01633"));
    }

    @ParameterizedTest
    @EnumSource(
            names = {"NONE", "ENC"},
            mode = EnumSource.Mode.EXCLUDE)
    void noChangedBitPassesAMic(SecurityLevel level) throws Exception {
        byte[] frame = frames(3, level, 9).get(0);
        assertThat(MacFrame.parse(frame).open(KEY, NODE, level)).endsWith(bytes(3));
        for (int bit = 0; bit < 8 * frame.length; bit++) {
            byte[] changed = flipped(frame, bit / 8, 1 << (bit % 8));
            assertThatThrownBy(() -> MacFrame.parse(changed).open(KEY, NODE, level))
                    .isInstanceOf(Dropped.class);
        }
        assertDropped(Drop.BAD_MIC, () -> MacFrame.parse(frame).open(KEY, MacAddress.GATEWAY_EXTENDED, level));
    }

    @Test
    void aLongerMicDoesNotMakeUpForMissingEncryption() {
        assertThat(Arrays.stream(SecurityLevel.values()).filter(level -> level.satisfies(SecurityLevel.ENC_MIC_64)))
                .containsExactly(SecurityLevel.ENC_MIC_64, SecurityLevel.ENC_MIC_128);
        assertThat(SecurityLevel.ENC.satisfies(SecurityLevel.MIC_32)).isFalse();
    }

    @Test
    void theLastCounterIsNeitherSentNorTaken() throws Exception {
        assertThatThrownBy(() -> frames(200, SecurityLevel.ENC, MacFrame.COUNTER_LIMIT - 1))
                .isInstanceOf(IllegalArgumentException.class);
        byte[] last =
                flipped(frames(1, SecurityLevel.ENC, MacFrame.COUNTER_LIMIT - 1).get(0), 10, 1);
        assertDropped(Drop.COUNTER_EXHAUSTED, () -> MacFrame.parse(last).open(KEY, NODE, SecurityLevel.ENC));
    }

    @Test
    void zepIsReadInBothVersionsAndBothModes() throws Exception {
        byte[] frame = "123456789".getBytes(US_ASCII);
        byte[] second = new Zep(11, frame).encode();
        byte[] firstHeader = hex("455801 0b 0000 00 ff 00000000000000 0b");

        assertThat(second).as("CRC-16/KERMIT's check value").endsWith(hex("8921"));
        for (byte[] datagram : List.of(second, concatenate(firstHeader, frame, hex("d5ec")))) {
            assertThat(Zep.parse(datagram)).usingRecursiveComparison().isEqualTo(new Zep(11, frame));
        }
        assertDropped(Drop.BAD_CHECKSUM, () -> Zep.parse(concatenate(firstHeader, frame, hex("d56c"))));
        assertDropped(Drop.BAD_CHECKSUM, () -> Zep.parse(flipped(second, 35, 1)));
        assertDropped(Drop.MALFORMED, () -> Zep.parse(new Zep(11, bytes(126)).encode()));
    }

    @Property(seed = "1", tries = 3000)
    void damagedDatagramsAreDroppedAndNothingElse(
            @ForAll @IntRange(max = 40) int index, @ForAll byte mask, @ForAll @IntRange(max = 125) int length)
            throws Exception {
        byte[] sound = frames(300, SecurityLevel.NONE, 0).get(length % 2);
        byte[] damaged = Arrays.copyOf(flipped(sound, index, mask), length);
        try {
            MacFrame frame =
                    MacFrame.parse(Zep.parse(new Zep(11, damaged).encode()).frame());
            assertThat(new Reassembly(Clock.systemUTC(), () -> {})
                            .take(frame.hop(), frame.open(KEY, NODE, SecurityLevel.NONE)))
                    .isEmpty();
        } catch (Dropped e) {
            assertThat(e).hasMessageStartingWith(e.reason() + ": ");
        }
    }
}
