package dev.roost.verifier;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.NOW;
import static dev.roost.verifier.Samples.P256;
import static dev.roost.verifier.Samples.VERIFIER;
import static dev.roost.verifier.Samples.after;
import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.json;
import static dev.roost.verifier.Samples.pack;
import static dev.roost.verifier.Samples.utf8;
import static dev.roost.verifier.Samples.withSignature;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Samples.Device;
import dev.roost.verifier.internal.JssEnvelope;
import java.math.BigInteger;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifierTest {
    private static final Verifier FIVE_MINUTES = VERIFIER.withMaxAge(Duration.ofMinutes(5));

    /** Each message has its own fault and, as far as it can, all the later ones. */
    @Test
    void theFirstFaultInTheProtocolsOrderDecides() {
        Counter last = after(10);
        byte[] junk = utf8("junk");
        UnaryOperator<byte[]> forge = signature -> new byte[64];

        assertRefused(Reason.TOO_LARGE, () -> FIVE_MINUTES.verify(P256.topic(), new byte[16_385], 60, last));
        assertRefused(Reason.UNSUPPORTED_FORMAT, () -> FIVE_MINUTES.verify(P256.topic(), junk, 60, last));
        assertRefused(
                Reason.MALFORMED,
                () -> FIVE_MINUTES.verify(P256.topic(), ED25519.coseWithHeaders("a10127", "a0"), 18, last));
        assertRefused(
                Reason.UNSUPPORTED_ALGORITHM,
                () -> FIVE_MINUTES.verify(P256.topic(), ED25519.cose(1, 8, junk), 18, last));
        assertRefused(
                Reason.REPLAY,
                () -> FIVE_MINUTES.verify(P256.topic(), withSignature(P256.cose(1, 8, junk), forge), 18, last));
        assertRefused(
                Reason.BAD_SIGNATURE,
                () -> FIVE_MINUTES.verify(P256.topic(), withSignature(P256.cose(11, 8, junk), forge), 18, last));
        assertRefused(Reason.BAD_PAYLOAD, () -> FIVE_MINUTES.verify(P256.topic(), P256.cose(11, 8, junk), 18, last));
        assertRefused(Reason.STALE, () -> FIVE_MINUTES.verify(P256.topic(), P256.cose(11), 18, last));
    }

    @ParameterizedTest
    @CsvSource({
        "0, 1, 1",
        "255, 256, 1",
        "45, 300, 1",
        "65530, 66554, 2",
        "1, 1025, 8",
        "9007199254740990, 9007199254740991, 1"
    })
    void aNumberWithinTheWindowIsRecovered(long last, long sent, int width) throws Refusal {
        assertThat(((VerifiedReading) ED25519.verify(ED25519.cose(sent, width, pack()), after(last))).sequence())
                .isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, 8, REPLAY",
        "300, 300, 1, REPLAY",
        "44, 300, 1, REPLAY",
        "300, 299, 1, BAD_SIGNATURE",
        "300, 299, 2, REPLAY",
        "300, 299, 8, REPLAY",
        "1, 1026, 8, OUT_OF_WINDOW",
        "1, 32768, 2, OUT_OF_WINDOW",
        "1, 32769, 2, REPLAY",
        "9007199254740991, 9007199254740992, 1, MALFORMED"
    })
    void anyOtherNumberIsRefusedAsTheTableSays(long last, long sent, int width, Reason reason) {
        assertRefused(reason, () -> ED25519.verify(ED25519.cose(sent, width, pack()), after(last)));
    }

    @Test
    void theWindowCanBeNarrowed() {
        assertRefused(
                Reason.OUT_OF_WINDOW,
                () -> VERIFIER.withWindow(4).verify(ED25519.topic(), ED25519.cose(5), 18, Counter.START));
    }

    @Test
    void aRepeatMayDifferInAllThatIsNotSignedAndSurvivesARestart() throws Refusal {
        byte[] original = P256.cose(7);
        Counter counter = P256.accept(original).counter();
        Counter stored = Counter.of(counter.sequence(), counter.fingerprint());
        BigInteger n = CustomNamedCurves.getByName("secp256r1").getN();
        byte[] otherS = withSignature(original, signature -> {
            BigIntegers.asUnsignedByteArray(n.subtract(new BigInteger(1, signature, 32, 32)), signature, 32, 32);
            return signature;
        });

        assertThat(otherS).isNotEqualTo(original);
        for (byte[] repeat :
                List.of(original, otherS, Arrays.copyOfRange(original, 1, original.length), P256.cose(7, 1, pack()))) {
            assertThat(P256.verify(repeat, stored)).isEqualTo(Outcome.Repeat.INSTANCE);
        }
    }

    @Test
    void theSameNumberWithAnotherPayloadTopicOrABadSignatureIsAReplay() throws Refusal {
        Counter last = ED25519.accept(ED25519.cose(7)).counter();
        Device door = new Device(ED25519.secret(), Topic.of(ED25519.topic().key(), "/door"));

        assertRefused(Reason.REPLAY, () -> ED25519.verify(ED25519.cose(7, 8, json("[{'v':1}]")), last));
        assertRefused(Reason.REPLAY, () -> door.verify(door.cose(7), last));
        assertRefused(
                Reason.REPLAY, () -> ED25519.verify(withSignature(ED25519.cose(7), signature -> new byte[64]), last));
    }

    @Test
    void aForwardedReadingMayBeAnyDistanceAheadButNeverBehind() throws Refusal {
        Topic topic = ED25519.topic();
        Counter last = ((VerifiedReading) VERIFIER.verifyForwarded(topic, ED25519.cose(1L << 40), 18, Counter.START))
                .counter();

        assertThat(last.sequence()).isEqualTo(1L << 40);
        assertThat(VERIFIER.verifyForwarded(topic, ED25519.cose(1L << 40), 18, last))
                .isEqualTo(Outcome.Repeat.INSTANCE);
        assertRefused(Reason.REPLAY, () -> VERIFIER.verifyForwarded(topic, ED25519.cose(5), 18, last));
        assertRefused(Reason.MALFORMED, () -> VERIFIER.verifyForwarded(topic, ED25519.cose(-1), 18, last));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'v':1,'t':1759999800}]",
                "[{'v':1,'t':1760000160}]",
                "[{'bt':1760000000,'v':1},{'v':1,'t':-9000}]",
                "[{'v':1,'t':1760000099},{'v':1,'t':-9}]"
            })
    void aPackIsFreshIfItsNewestRecordIs(String pack) throws Refusal {
        byte[] message = ED25519.cose(1, 1, json(pack));
        VerifiedReading reading = (VerifiedReading) FIVE_MINUTES.verify(ED25519.topic(), message, 18, Counter.START);
        Verifier nextDay = FIVE_MINUTES.withClock(Clock.fixed(NOW.plusSeconds(86_400), ZoneOffset.UTC));

        assertThat(reading.receivedAt()).isEqualTo(NOW);
        assertThat(nextDay.verify(ED25519.topic(), message, 18, reading.counter()))
                .isEqualTo(Outcome.Repeat.INSTANCE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'v':1,'t':1759999799.9}]",
                "[{'v':1,'t':1760000160.1}]",
                "[{'v':1,'t':1e300}]",
                "[{'v':1}]",
                "[{'v':1,'t':1760000099},{'v':1}]"
            })
    void anOldFutureOrUndatedPackIsStale(String pack) {
        assertRefused(
                Reason.STALE,
                () -> FIVE_MINUTES.verify(ED25519.topic(), ED25519.cose(1, 1, json(pack)), 18, Counter.START));
    }

    @Test
    void jssHasNoTimeAndSoIsStale() {
        byte[] jss = JssEnvelope.seal(ED25519.secret(), ED25519.binding(1), Map.of("t", 1_760_000_100));

        assertRefused(Reason.STALE, () -> FIVE_MINUTES.verify(ED25519.topic(), jss, 50, Counter.START));
    }
}
