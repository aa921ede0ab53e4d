package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A COSE_Sign1 (RFC 9052) in the protocol's strict profile. */
public record CoseEnvelope(byte[] bytes, Sign1 sign1, CarriedNumber number) implements Envelope {
    static CoseEnvelope parse(byte[] message) throws Refusal {
        Sign1 sign1 = Sign1.decode(message);
        CBORObject partialIv = Cbor.get(sign1.unprotectedHeader(), Sign1.PARTIAL_IV);
        if (partialIv == null || !Cbor.is(partialIv, CBORType.ByteString)) {
            throw new Refusal(Reason.MALFORMED, "the unprotected header needs a Partial IV (6) as a byte string");
        }
        if (Cbor.get(sign1.protectedHeader(), Sign1.IV) != null
                || Cbor.get(sign1.unprotectedHeader(), Sign1.IV) != null) {
            throw new Refusal(Reason.MALFORMED, "an IV (5) cannot stand beside a Partial IV (6)");
        }
        byte[] number = partialIv.GetByteString();
        if (number.length < 1 || number.length > Long.BYTES) {
            throw new Refusal(Reason.MALFORMED, "a Partial IV has 1 to 8 bytes, not " + number.length);
        }
        return new CoseEnvelope(message, sign1, CarriedNumber.of(number));
    }

    /** Signs a message that carries the last {@code width} bytes of its number. */
    public static byte[] seal(SigningKey key, Binding binding, byte[] payload, int width, boolean tagged) {
        CBORObject unprotected = CBORObject.NewMap().Add(Sign1.PARTIAL_IV, lastBytes(binding.sequence(), width));
        return Sign1.sign(key, key.curve().coseAlgorithm(), unprotected, binding.externalData(), payload)
                .encode(tagged);
    }

    @Override
    public int contentFormat() {
        return ContentFormat.COSE_SIGN1;
    }

    @Override
    public byte[] payload() {
        return sign1.payload();
    }

    @Override
    public byte[] signature() {
        return sign1.signature();
    }

    @Override
    public String algorithm() {
        CBORObject algorithm = sign1.algorithm();
        return Cbor.is(algorithm, CBORType.TextString) ? Quote.of(algorithm.AsString()) : algorithm.toString();
    }

    @Override
    public boolean algorithmFits(Curve curve) {
        return sign1.algorithmFits(curve);
    }

    @Override
    public byte[] signingInput(Identity identity, String target, long sequence) {
        return sign1.signingInput(new Binding(identity, target, sequence).externalData());
    }

    @Override
    public byte[] forwarded(Identity identity, long sequence) {
        CBORObject unprotected = CBORObject.NewOrderedMap();
        if (Cbor.get(sign1.protectedHeader(), Sign1.KEY_ID) == null) {
            unprotected.Add(Sign1.KEY_ID, identity.toBytes());
        }
        return sign1.withUnprotected(unprotected.Add(Sign1.PARTIAL_IV, lastBytes(sequence, Long.BYTES)))
                .encode(true);
    }

    private static byte[] lastBytes(long number, int width) {
        return Arrays.copyOfRange(
                ByteBuffer.allocate(Long.BYTES).putLong(number).array(), Long.BYTES - width, Long.BYTES);
    }
}
