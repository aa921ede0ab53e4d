package dev.roost.channel.edhoc;

import static dev.roost.channel.Samples.HERE;
import static dev.roost.channel.Samples.hex;
import static dev.roost.channel.Samples.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Hkdf;
import dev.roost.channel.IdentityKey;
import dev.roost.channel.Samples;
import dev.roost.channel.oscore.OscoreOption;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class ParserPropertiesTest {
    private static final Party PARTY = Party.of(IdentityKey.of(new SigningKey(Curve.P256, Hkdf.sha256(new byte[0]))));
    private static final byte[] MESSAGE_1 = new Message1(3, List.of(6, 2), new byte[32], id("0102"), true).encode();

    /** Valid messages with a few bytes changed and the end cut, which get further than noise does. */
    @Provide
    Arbitrary<byte[]> damaged() {
        Arbitrary<byte[]> valid = Arbitraries.of(
                MESSAGE_1,
                PARTY.credential().encoded(),
                PARTY.sendingValue().id().encodeCompact(),
                hex("02820002"),
                hex("016161"),
                hex("4401020304420506"),
                hex("5818" + "00".repeat(40)),
                hex("19140237cb01"));
        return Combinators.combine(valid, Arbitraries.longs()).as((message, seed) -> {
            Random random = new Random(seed);
            byte[] changed = Arrays.copyOf(
                    message, random.nextInt(4) == 0 ? 1 + random.nextInt(message.length + 8) : message.length);
            for (int left = random.nextInt(4); left > 0; left--) {
                changed[random.nextInt(changed.length)] = (byte) random.nextInt();
            }
            return changed;
        });
    }

    @Property(seed = "9528", tries = 5000)
    void aParserRefusesWithAReasonOrGivesBackTheSameBytes(@ForAll("damaged") byte[] input) {
        List<ThrowingCallable> parsers = List.of(
                () -> assertThat(input).startsWith(withoutEad(Message1.parse(input))),
                () -> assertThat(Framing.parseCombined(input).encode()).isEqualTo(input),
                () -> assertThat(Framing.parse(input) instanceof Framing.Next next ? next.encode() : input)
                        .isEqualTo(input),
                () -> assertThat(OscoreOption.parse(input).encode()).isEqualTo(input),
                () -> assertThat(Credential.parse(input).encoded()).isEqualTo(input),
                () -> assertThat(ErrorMessage.read(input)).isNotNull(),
                () -> {
                    CredentialId id = CredentialId.read(new Items(input, "a plaintext"));
                    assertThat(input).startsWith(id.encodeCompact());
                    id.resolve(Samples.knowing());
                });
        for (ThrowingCallable parser : parsers) {
            assertThat(Optional.ofNullable(Assertions.catchThrowable(parser))
                            .filter(thrown -> !(thrown instanceof ChannelFailure)))
                    .isEmpty();
        }
    }

    @Property(seed = "9529", tries = 150)
    void noChangedBitOfMessage2IsAccepted(@ForAll @IntRange(max = 65 * 8 - 1) int bit) throws Exception {
        Responder responder = new Responder(List.of(PARTY), Samples.knowing(), 1, Clock.systemUTC());
        Initiator initiator = Initiator.start(new Initiator.Settings(
                Method.STATIC_DH, List.of(PARTY), Peers.only(PARTY.credential()), id("01"), false));
        byte[] message2 = responder.begin(initiator.message1(), HERE, taken -> false);
        message2[bit / 8] ^= (byte) (1 << (bit % 8));

        assertThat(message2).hasSize(65);
        assertThatThrownBy(() -> initiator.receive(message2)).isInstanceOf(ChannelFailure.class);
    }

    private static byte[] withoutEad(Message1 message) {
        return new Message1(message.method(), message.suites(), message.ephemeralKey(), message.initiatorId(), false)
                .encode();
    }
}
