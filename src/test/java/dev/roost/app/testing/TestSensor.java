package dev.roost.app.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;

/** A key and a counter, which signs whatever a test asks for. */
public final class TestSensor {
    public final SigningKey key;
    public final byte[] other;
    public final Identity identity;
    public long sequence;
    public String handle = "";

    public TestSensor() {
        this(Curve.ED25519);
    }

    public TestSensor(Curve curve) {
        this(SigningKey.generate(curve), new byte[0]);
    }

    public TestSensor(SigningKey key, byte[] other) {
        this.key = key;
        this.other = other;
        identity = key.publicPoint().identity(other);
    }

    public static byte[] senml(double value) {
        return ("[{\"n\":\"t\",\"v\":" + value + "}]").getBytes(UTF_8);
    }

    public String topic() {
        return topic("/temp");
    }

    public String topic(String path) {
        return "/ps/data/" + identity + path;
    }

    public String pk() {
        return Base64Url.encode(key.publicPoint().encode());
    }

    /** The document, with the key on its last link. */
    public byte[] links(String document) {
        return (document + ";pk=\"" + pk() + "\""
                        + (other.length == 0 ? "" : ";pk-other=\"" + Base64Url.encode(other) + "\""))
                .getBytes(UTF_8);
    }

    /** What the next message to that target is bound to; it uses up a number. */
    public Binding next(String target) {
        return new Binding(identity, target, ++sequence);
    }

    public byte[] cose(String target, byte[] payload) {
        return CoseEnvelope.seal(key, next(target), payload, 8, true);
    }

    public byte[] cose(String target, byte[] payload, long number, int width) {
        return CoseEnvelope.seal(key, new Binding(identity, target, number), payload, width, true);
    }
}
