package dev.roost.verifier.internal;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.NOW;
import static dev.roost.verifier.Samples.P256;
import static dev.roost.verifier.Samples.VERIFIER;
import static dev.roost.verifier.Samples.assertFitToSend;
import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.device;
import static dev.roost.verifier.Samples.hex;
import static dev.roost.verifier.Samples.json;
import static dev.roost.verifier.Samples.pack;
import static dev.roost.verifier.Samples.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.upokecenter.cbor.CBORException;
import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.Samples.Device;
import dev.roost.verifier.VerifiedReading;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.bouncycastle.util.Arrays;

class ParserPropertiesTest {
    private static final byte[] JSON_PACK = json(
            "[{'bn':'a:','bt':1.7e9,'bver':10,'bv':1,'u':'Cel','v':2},{'n':'b','vs':'x','t':-1},{'vd':'AQ','ct':'0'},{'vb':true,'s':1}]");
    private static final byte[] CBOR_PACK =
            hex("84 a3 216161 221a65000000 02c48220c241d7 a2 036178 0620 bf 084101 626374 6130 ff a2 04f5 05f94d60");
    private static final List<byte[]> ENVELOPES = envelopes(P256, 1, 1, pack());

    /** Replaces up to {@code removed} bytes at a place with others. */
    record Edit(int place, int removed, byte[] inserted) {
        byte[] apply(byte[] bytes) {
            int start = place % (bytes.length + 1);
            return Arrays.concatenate(
                    Arrays.copyOf(bytes, start),
                    inserted,
                    Arrays.copyOfRange(bytes, Math.min(start + removed, bytes.length), bytes.length));
        }
    }

    @Property(seed = "2", tries = 200)
    void envelopesGiveBackWhatWasSealed(
            @ForAll @LongRange(min = 1, max = Window.MAX_SEQUENCE) long sequence,
            @ForAll @IntRange(min = 1, max = 8) int width,
            @ForAll byte[] payload)
            throws Refusal {
        for (byte[] message : envelopes(ED25519, sequence, width, payload)) {
            Envelope envelope = Envelope.parse(message, ContentFormat.NONE);

            assertThat(new Window(1).expand(envelope.number(), sequence - 1)).isEqualTo(sequence);
            assertThat(envelope.isSignedBy(
                            ED25519.secret().publicPoint(),
                            ED25519.secret().identity(),
                            ED25519.topic().target(),
                            sequence))
                    .isTrue();
            assertThat(
                            envelope instanceof JssEnvelope jss
                                    ? Base64Url.decode(jss.members().get("data").asText(), "data")
                                    : envelope.payload())
                    .isEqualTo(payload);
        }
    }

    @Property(seed = "3", tries = 100)
    void keysSurviveEncoding(@ForAll Curve curve, @ForAll long seed) throws Refusal {
        PublicPoint key = device(curve, seed).secret().publicPoint();

        assertThat(PublicPoint.decode(DeviceKey.parse(key.encode(), new byte[0]).encoded())
                        .raw())
                .isEqualTo(key.raw());
    }

    @Property(seed = "4")
    void resolvedRecordsSurviveBothWriters(@ForAll("records") ResolvedRecord record) throws Refusal {
        for (byte[] pack : List.of(utf8(SenmlWriter.json(List.of(record))), SenmlWriter.cbor(List.of(record)))) {
            assertThat(records(pack)).singleElement().usingRecursiveComparison().isEqualTo(record);
        }
    }

    @Property(seed = "5", tries = 6000)
    void anEditedEnvelopeIsRefusedOrSaysTheSame(
            @ForAll @IntRange(min = 0, max = 3) int kind, @ForAll("edits") List<Edit> edits) throws Refusal {
        VerifiedReading edited;
        try {
            edited = P256.accept(edit(ENVELOPES.get(kind), edits));
        } catch (Refusal refusal) {
            assertFitToSend(refusal);
            return;
        }
        assertThat(edited.counter()).isEqualTo(P256.accept(ENVELOPES.get(kind)).counter());
    }

    @Example
    void thePacksToEditAreValid() throws Refusal {
        assertThat(records(JSON_PACK)).hasSize(4);
        assertThat(records(CBOR_PACK)).hasSize(4);
    }

    @Property(seed = "6", tries = 6000)
    void anEditedPackIsRefusedOrResolvesForGood(@ForAll boolean cbor, @ForAll("edits") List<Edit> edits)
            throws Refusal {
        String resolved;
        try {
            resolved = SenmlWriter.json(records(edit(cbor ? CBOR_PACK : JSON_PACK, edits)));
        } catch (Refusal refusal) {
            assertFitToSend(refusal);
            return;
        }
        assertThat(SenmlWriter.json(records(utf8(resolved)))).isEqualTo(resolved);
    }

    @Property(seed = "7", tries = 2000)
    void anEditedKeyIsRefusedOrSound(@ForAll Curve curve, @ForAll("edits") List<Edit> edits) throws Refusal {
        DeviceKey key;
        try {
            key = DeviceKey.parse(edit(device(curve, 1).topic().key().encoded(), edits), new byte[0]);
        } catch (Refusal refusal) {
            assertFitToSend(refusal);
            return;
        }
        assertThat(DeviceKey.parse(key.encoded(), new byte[0])).isEqualTo(key);
    }

    @Property(seed = "8", tries = 2000)
    void anEditedAnswerIsRefusedOrSaysTheSame(@ForAll("edits") List<Edit> edits) {
        byte[] answer = RegistrationAnswer.seal(ED25519.secret(), false, P256.binding(1), NOW);
        try {
            assertThat(RegistrationAnswer.open(edit(answer, edits), P256.binding(1))
                            .time())
                    .isEqualTo(NOW);
        } catch (Refusal refusal) {
            assertFitToSend(refusal);
        }
    }

    @Property(seed = "9", tries = 2000)
    void randomBytesAreRefused(@ForAll byte[] bytes) {
        for (int format : List.of(-1, 0, 18, 50)) {
            assertThatThrownBy(() -> VERIFIER.verify(P256.topic(), bytes, format, Counter.START))
                    .isInstanceOfSatisfying(Refusal.class, refusal -> assertFitToSend(refusal));
        }
        assertThatThrownBy(() -> DeviceKey.parse(bytes, new byte[0]))
                .isInstanceOfSatisfying(Refusal.class, refusal -> assertFitToSend(refusal));
        assertRefused(Reason.BAD_PAYLOAD, () -> records(bytes));
    }

    @Property(seed = "10", tries = 6000)
    void theWalkOverCborAddsOnlyItsOwnLimitsToTheLibrarys(@ForAll("edits") List<Edit> edits) {
        byte[] bytes = edit(CBOR_PACK, edits);
        try {
            assertThat(Cbor.decode(bytes, "it", Reason.MALFORMED).EncodeToBytes())
                    .isEqualTo(CBORObject.DecodeFromBytes(bytes).EncodeToBytes());
        } catch (Refusal refusal) {
            if (!refusal.explanation().contains("as a map's key")) {
                assertThatThrownBy(() -> CBORObject.DecodeFromBytes(bytes)).isInstanceOf(CBORException.class);
            }
        }
    }

    @Provide
    Arbitrary<List<Edit>> edits() {
        Arbitrary<Byte> anyByte = Arbitraries.integers()
                .between(0, 255)
                .withDistribution(RandomDistribution.uniform())
                .map(Integer::byteValue);
        Arbitrary<Byte> syntax = Arbitraries.of(
                "\"\\{}[],:.-e019_".chars().mapToObj(c -> (byte) c).toList());
        return Combinators.combine(
                        Arbitraries.integers().between(0, 100_000).withDistribution(RandomDistribution.uniform()),
                        Arbitraries.integers().between(0, 2),
                        Arbitraries.oneOf(anyByte, syntax).array(byte[].class).ofMaxSize(2))
                .as(Edit::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    @Provide
    Arbitrary<ResolvedRecord> records() {
        Arbitrary<Double> numbers = Arbitraries.oneOf(
                        Arbitraries.doubles(), Arbitraries.longs().map(Double::longBitsToDouble))
                .filter(Double::isFinite);
        Arbitrary<ResolvedRecord.Value> values = Arbitraries.oneOf(
                numbers.map(ResolvedRecord.Numeric::new),
                Arbitraries.strings().map(ResolvedRecord.Text::new),
                Arbitraries.of(true, false).map(ResolvedRecord.Flag::new),
                Arbitraries.bytes().array(byte[].class).map(bytes -> new ResolvedRecord.Data(bytes, "60")));
        return Combinators.combine(
                        Arbitraries.strings().alpha().ofMinLength(1),
                        Arbitraries.strings().injectNull(0.3),
                        Arbitraries.doubles().between(1 << 28, 4e9).ofScale(6),
                        values,
                        numbers.injectNull(0.5),
                        Arbitraries.of(5, 10, 26))
                .as((name, unit, time, value, sum, version) ->
                        new ResolvedRecord(name, unit, time, true, value, sum, sum, version));
    }

    private static List<ResolvedRecord> records(byte[] pack) throws Refusal {
        return SenmlResolver.resolve(SenmlReader.read(pack), "/temp", NOW);
    }

    private static List<byte[]> envelopes(Device device, long sequence, int width, byte[] payload) {
        Binding binding = device.binding(sequence);
        return List.of(
                device.cose(sequence, width, payload),
                JwsEnvelope.seal(device.secret(), binding, payload, false),
                JwsEnvelope.seal(device.secret(), binding, payload, true),
                JssEnvelope.seal(device.secret(), binding, Map.of("data", Base64Url.encode(payload))));
    }

    private static byte[] edit(byte[] original, List<Edit> edits) {
        byte[] bytes = original;
        for (Edit edit : edits) {
            bytes = edit.apply(bytes);
        }
        return bytes;
    }
}
