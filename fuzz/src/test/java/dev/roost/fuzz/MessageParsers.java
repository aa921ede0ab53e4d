package dev.roost.fuzz;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.DEVICE;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.NOW;
import static dev.roost.fuzz.Samples.PATH;
import static dev.roost.fuzz.Samples.READING;
import static dev.roost.fuzz.Samples.RECORDS;
import static dev.roost.fuzz.Samples.REGISTRATION;
import static dev.roost.fuzz.Samples.key;
import static dev.roost.fuzz.Samples.readings;
import static dev.roost.fuzz.Samples.utf8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.Topic;
import dev.roost.verifier.Verifier;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.Instruction;
import dev.roost.verifier.internal.Instructions;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.RegistrationAnswer;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.Senml;
import dev.roost.verifier.internal.SenmlWriter;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.SignedCommand;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** What a device and a gateway sign for each other. */
final class MessageParsers {
    private static final Topic TOPIC = Topic.of(DEVICE, PATH).asOnlyTopic();
    private static final Verifier VERIFIER = Verifier.create().withClock(Clock.fixed(NOW, ZoneOffset.UTC));
    private static final List<Instruction> INSTRUCTIONS = List.of(
            new Instruction.Action("open", Optional.empty()),
            new Instruction.Action("set", Optional.of(new Instruction.Numeric(21.5))),
            new Instruction.Action("say", Optional.of(new Instruction.Text("hello"))),
            new Instruction.Handover(KEY.identity(), Optional.of("coap://gateway.example")));

    private MessageParsers() {}

    static List<Parser> all() {
        byte[][] readings = readings();
        return List.of(
                Parser.ofBytes("any envelope", Refusal.class, input -> envelope(input, ContentFormat.NONE), readings),
                Parser.ofBytes("COSE", Refusal.class, input -> envelope(input, ContentFormat.COSE_SIGN1), readings[0]),
                Parser.ofBytes("JWS", Refusal.class, input -> envelope(input, ContentFormat.TEXT), readings[2]),
                Parser.ofBytes("JWS header", Refusal.class, MessageParsers::jwsHeader, jwsHeaderOf(readings[2])),
                Parser.ofBytes("JSS", Refusal.class, input -> envelope(input, ContentFormat.JSON), readings[4]),
                Parser.ofBytes("key", Refusal.class, MessageParsers::coseKey, keys()),
                Parser.ofBytes("SenML", Refusal.class, MessageParsers::senml, packs()),
                Parser.ofBytes(
                        "receipt",
                        Refusal.class,
                        MessageParsers::receipt,
                        new Receipt(3, Receipt.Status.FAILED, "jammed").encode()),
                Parser.ofBytes("command", Refusal.class, MessageParsers::command, commands()),
                Parser.ofBytes(
                        "answer",
                        Refusal.class,
                        input -> RegistrationAnswer.open(input, REGISTRATION),
                        RegistrationAnswer.seal(KEY, true, REGISTRATION, NOW)),
                Parser.ofText(
                        "identity",
                        IllegalArgumentException.class,
                        MessageParsers::identity,
                        KEY.identity().toString()));
    }

    private static void envelope(byte[] message, int contentFormat) throws Refusal {
        Envelope envelope = Envelope.parse(message, contentFormat);
        byte[] forwarded = envelope.forwarded(KEY.identity(), READING.sequence());
        Envelope again = surely(() -> Envelope.parseForwarded(forwarded, envelope.contentFormat()));
        assertThat(again.signingInput(KEY.identity(), READING.target(), 1))
                .isEqualTo(envelope.signingInput(KEY.identity(), READING.target(), 1));
        assertThat(again.signature()).isEqualTo(envelope.signature());
        // Before the signature, which would hide the payload's parser from every mutation.
        roundTrip(envelope.records(PATH, NOW));
        VERIFIER.verify(TOPIC, message, contentFormat, Counter.START);
    }

    /** Mutations of base64url rarely give JSON, so the header is mutated before it is encoded. */
    private static void jwsHeader(byte[] header) throws Refusal {
        Envelope.parse(utf8(Base64Url.encode(header) + ".AA." + Base64Url.encode(new byte[64])), ContentFormat.TEXT)
                .requireFit(Curve.ED25519, false);
    }

    private static byte[] jwsHeaderOf(byte[] jws) {
        String text = new String(jws, UTF_8);
        return Base64.getUrlDecoder().decode(text.substring(0, text.indexOf('.')));
    }

    private static void coseKey(byte[] input) throws Refusal {
        DeviceKey key = DeviceKey.parse(input, new byte[0]);
        assertThat(surely(() -> DeviceKey.fromLookup(key.identity(), Base64Url.encode(key.encoded()), null)))
                .isEqualTo(key);
    }

    private static byte[][] keys() {
        return Arrays.stream(Curve.values())
                .map(curve -> key(curve, 1).publicPoint().encode())
                .toArray(byte[][]::new);
    }

    private static void senml(byte[] pack) throws Refusal {
        roundTrip(Senml.resolve(pack, PATH, NOW));
    }

    private static void roundTrip(List<ResolvedRecord> records) {
        String json = SenmlWriter.json(records);
        for (byte[] written : List.of(utf8(json), SenmlWriter.cbor(records))) {
            assertThat(SenmlWriter.json(surely(() -> Senml.resolve(written, PATH, NOW))))
                    .isEqualTo(json);
        }
    }

    private static byte[][] packs() {
        // The writer resolves, so base fields and decimal fractions need seeds of their own.
        CBORObject fraction = CBORObject.FromObjectAndTag(List.of(-1, 215), 4);
        return new byte[][] {
            utf8(SenmlWriter.json(RECORDS)),
            SenmlWriter.cbor(RECORDS),
            utf8(
                    "[{\"bn\":\"a/\",\"bt\":1.7e9,\"bu\":\"A\",\"bv\":1,\"bs\":2,\"bver\":5},{\"n\":\"b\",\"t\":-5,\"v\":0}]"),
            CBORObject.NewArray().Add(CBORObject.NewMap().Add(2, fraction)).EncodeToBytes()
        };
    }

    private static void receipt(byte[] input) throws Refusal {
        byte[] written = Receipt.decode(input).encode();
        assertThat(surely(() -> Receipt.decode(written)).encode()).isEqualTo(written);
    }

    /** The input is a command's body, which is read only behind a good signature. */
    private static void command(byte[] body) throws Refusal {
        Binding binding = new Binding(KEY.identity(), SignedCommand.target(KEY.identity()), 1);
        SignedCommand command =
                SignedCommand.open(CoseEnvelope.seal(KEY, binding, body, 1, true), KEY.publicPoint(), READING, 0);
        byte[] stored = Instructions.encode(command.instruction());
        assertThat(Instructions.decode(stored).name())
                .isEqualTo(command.instruction().name());
    }

    private static byte[][] commands() {
        return INSTRUCTIONS.stream()
                .map(instruction -> new SignedCommand(1, READING.sequence(), NOW, NOW.plusSeconds(60), instruction)
                        .seal(KEY, false, KEY.identity()))
                .map(message -> surely(() -> Sign1.decode(message)).payload())
                .toArray(byte[][]::new);
    }

    private static void identity(String text) {
        Identity identity = Identity.parse(text);
        assertThat(TopicPaths.identity(identity.toString())).contains(identity);
    }
}
