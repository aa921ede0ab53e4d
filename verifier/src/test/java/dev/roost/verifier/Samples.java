package dev.roost.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.bouncycastle.util.Arrays;

/** Keys, messages and assertions that the tests share. */
public final class Samples {
    public static final Instant NOW = Instant.ofEpochSecond(1_760_000_100);
    public static final Verifier VERIFIER = Verifier.create().withClock(Clock.fixed(NOW, ZoneOffset.UTC));
    public static final Device ED25519 = device(Curve.ED25519, 1);
    public static final Device P256 = device(Curve.P256, 1);

    private Samples() {}

    /** A device with the topic /temp. */
    public record Device(SigningKey secret, Topic topic) {
        public Binding binding(long sequence) {
            return new Binding(topic.key().identity(), topic.target(), sequence);
        }

        public byte[] cose(long sequence, int width, byte[] payload) {
            return CoseEnvelope.seal(secret, binding(sequence), payload, width, true);
        }

        public byte[] cose(long sequence) {
            return cose(sequence, 8, pack());
        }

        /** A well-signed reading with the number 1 and these headers, in hex. */
        public byte[] coseWithHeaders(String protectedHeader, String unprotectedHeader) {
            CBORObject none = CBORObject.NewMap();
            byte[] header = hex(protectedHeader);
            byte[] signature = secret.sign(new Sign1(header, none, none, pack(), new byte[0])
                    .signingInput(binding(1).externalData()));
            return Arrays.concatenate(new byte[][] {
                hex("84"), byteString(header), hex(unprotectedHeader), byteString(pack()), byteString(signature)
            });
        }

        /** A well-signed compact JWS; ID and URL in the header stand for this device's. */
        public byte[] jwsWithHeader(String header) {
            String signed = Base64Url.encode(json(fill(header))) + "." + Base64Url.encode(pack());
            return utf8(signed + "." + Base64Url.encode(secret.sign(utf8(signed))));
        }

        /** A well-signed JSS with these members. */
        public byte[] jss(String members) {
            String open = "{" + fill(members).replace('\'', '"');
            return utf8(open + ",\"jss.signature\":\"" + Base64Url.encode(secret.sign(utf8(open + "}"))) + "\"}");
        }

        public Outcome verify(byte[] message, Counter last) throws Refusal {
            return VERIFIER.verify(topic, message, Verifier.NO_CONTENT_FORMAT, last);
        }

        public VerifiedReading accept(byte[] message) throws Refusal {
            return (VerifiedReading) verify(message, Counter.START);
        }

        private String fill(String text) {
            return text.replace("ID", topic.key().identity().toString()).replace("URL", topic.target());
        }
    }

    public static Device device(Curve curve, long seed) {
        byte[] secret = new byte[curve == Curve.ED25519 ? 32 : curve.signatureBytes() / 2 - 1];
        new Random(seed).nextBytes(secret);
        return device(new SigningKey(curve, secret), new byte[0]);
    }

    public static Device device(SigningKey key, byte[] other) {
        return new Device(key, Topic.of(DeviceKey.restore(key.publicPoint().encode(), other), "/temp"));
    }

    /** The records of a pack that came well signed. */
    public static List<SenmlRecord> resolve(byte[] pack) throws Refusal {
        return ED25519.accept(ED25519.cose(1, 1, pack)).records();
    }

    /** {@code [{0: "t", 2: 21.5}]}. */
    public static byte[] pack() {
        return hex("81a200617402f94d60");
    }

    public static Counter after(long sequence) {
        return Counter.of(sequence, new byte[0]);
    }

    public static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    public static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    /** JSON written with single quotes. */
    public static byte[] json(String text) {
        return utf8(text.replace('\'', '"'));
    }

    public static byte[] withSignature(byte[] cose, UnaryOperator<byte[]> change) {
        CBORObject message = CBORObject.DecodeFromBytes(cose);
        message.set(3, CBORObject.FromObject(change.apply(message.get(3).GetByteString())));
        return message.EncodeToBytes();
    }

    public static Path vectors(String name) {
        return Path.of(System.getProperty("roost.shared"), "vectors", name);
    }

    public static JsonNode readVector(String name) throws IOException {
        return new ObjectMapper().readTree(vectors(name).toFile());
    }

    /** Returns the explanation. */
    public static String assertRefused(Reason reason, ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        assertThat(thrown).isInstanceOf(Refusal.class).hasMessageStartingWith(reason + ": ");
        assertFitToSend((Refusal) thrown);
        return ((Refusal) thrown).explanation();
    }

    public static void assertFitToSend(Refusal refusal) {
        assertThat(refusal.getMessage()).matches("[a-z-]+: [ -~]+").hasSizeLessThanOrEqualTo(200);
    }

    private static byte[] byteString(byte[] bytes) {
        return CBORObject.FromObject(bytes).EncodeToBytes();
    }
}
