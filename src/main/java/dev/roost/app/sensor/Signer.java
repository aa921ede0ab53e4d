package dev.roost.app.sensor;

import COSE.AlgorithmID;
import COSE.CoseException;
import COSE.HeaderKeys;
import COSE.KeyKeys;
import COSE.OneKey;
import COSE.Sign1Message;
import com.upokecenter.cbor.CBORObject;
import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.SigningKey;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts a sensor's messages into its kind of envelope. */
public final class Signer {
    private final SigningKey key;
    private final EnvelopeKind kind;

    public Signer(SigningKey key, EnvelopeKind kind) {
        requireFit(key.curve(), kind);
        this.key = key;
        this.kind = kind;
    }

    static void requireFit(Curve curve, EnvelopeKind kind) {
        if (kind.isJose() && curve.joseAlgorithm().isEmpty()) {
            throw new CommandFailure("JOSE has no algorithm for " + curve + "; use --envelope cose");
        }
    }

    /** JSS is for readings only, so its sensors register with a flattened JWS, which has the same Content-Format. */
    byte[] registration(Binding binding, byte[] links) {
        return seal(binding, links, bytesOf(binding.sequence()));
    }

    /** Only COSE shortens the number, to {@code numberBytes}. */
    public byte[] reading(Binding binding, List<Measurement> measurements, Instant now, int numberBytes) {
        if (kind != EnvelopeKind.JSS) {
            return seal(binding, Packs.cbor(measurements, now), numberBytes);
        }
        Map<String, Object> members = new LinkedHashMap<>();
        measurements.forEach(measurement ->
                members.put(measurement.name(), measurement.value().plain()));
        return JssEnvelope.seal(key, binding, members);
    }

    static int bytesOf(long number) {
        return (Long.SIZE - Long.numberOfLeadingZeros(number) + Byte.SIZE - 1) / Byte.SIZE;
    }

    byte[] seal(Binding binding, byte[] payload, int numberBytes) {
        if (kind.isJose()) {
            return JwsEnvelope.seal(key, binding, payload, kind != EnvelopeKind.JWS);
        }
        return key.curve() == Curve.P256
                ? sealWithCoseJava(binding, payload, numberBytes)
                : CoseEnvelope.seal(key, binding, payload, numberBytes, false);
    }

    /** An implementation that shares no code with the verifier, so that each ES256 message tests the two together. */
    private byte[] sealWithCoseJava(Binding binding, byte[] payload, int numberBytes) {
        byte[] number =
                ByteBuffer.allocate(Long.BYTES).putLong(binding.sequence()).array();
        try {
            Sign1Message message = new Sign1Message(false);
            message.addAttribute(HeaderKeys.Algorithm, AlgorithmID.ECDSA_256.AsCBOR(), COSE.Attribute.PROTECTED);
            message.addAttribute(
                    HeaderKeys.PARTIAL_IV,
                    Arrays.copyOfRange(number, Long.BYTES - numberBytes, Long.BYTES),
                    COSE.Attribute.UNPROTECTED);
            message.setExternal(binding.externalData());
            message.SetContent(payload);
            message.sign(new OneKey(
                    CBORObject.DecodeFromBytes(key.publicPoint().encode()).Add(KeyKeys.EC2_D.AsCBOR(), key.secret())));
            return message.EncodeToBytes();
        } catch (CoseException e) {
            throw new IllegalStateException("cose-java cannot sign with a P-256 key", e);
        }
    }
}
