package dev.roost.verifier.internal;

import static java.util.Objects.requireNonNull;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import org.jspecify.annotations.Nullable;

/** The four parts of a COSE_Sign1 (RFC 9052, section 4.2), with a protected algorithm and an attached payload. */
public record Sign1(
        byte[] protectedBytes,
        CBORObject protectedHeader,
        CBORObject unprotectedHeader,
        byte[] payload,
        byte[] signature) {
    static final int ALGORITHM = 1;
    static final int CRITICAL = 2;
    static final int KEY_ID = 4;
    static final int IV = 5;
    static final int PARTIAL_IV = 6;

    private static final int TAG = 18;

    public static Sign1 decode(byte[] message) throws Refusal {
        CBORObject item = Cbor.decode(message, "the envelope", Reason.MALFORMED);
        CBORObject parts = item.HasOneTag(TAG) ? item.UntagOne() : item;
        if (!Cbor.is(parts, CBORType.Array) || parts.size() != 4) {
            throw malformed("a COSE_Sign1 is an array of four, with tag 18 or none");
        }
        byte[] protectedBytes = byteString(parts.get(0), "the protected header");
        CBORObject protectedHeader = protectedBytes.length == 0
                ? CBORObject.NewMap()
                : Cbor.decode(protectedBytes, "the protected header", Reason.MALFORMED);
        checkHeaders(protectedHeader, parts.get(1));
        return new Sign1(
                protectedBytes,
                protectedHeader,
                parts.get(1),
                byteString(parts.get(2), "the payload"),
                byteString(parts.get(3), "the signature"));
    }

    public static Sign1 sign(
            SigningKey key, int algorithm, CBORObject unprotected, byte[] externalData, byte[] payload) {
        CBORObject header = CBORObject.NewMap().Add(ALGORITHM, algorithm);
        byte[] headerBytes = header.EncodeToBytes();
        return new Sign1(
                headerBytes, header, unprotected, payload, key.sign(signingInput(headerBytes, externalData, payload)));
    }

    public byte[] encode(boolean tagged) {
        CBORObject parts = CBORObject.NewArray()
                .Add(protectedBytes)
                .Add(unprotectedHeader)
                .Add(payload)
                .Add(signature);
        return (tagged ? parts.WithTag(TAG) : parts).EncodeToBytes();
    }

    public CBORObject algorithm() {
        return requireNonNull(Cbor.get(protectedHeader, ALGORITHM));
    }

    public boolean algorithmFits(Curve curve) {
        return hasAlgorithm(curve.coseAlgorithm()) || hasAlgorithm(curve.fullySpecifiedAlgorithm());
    }

    public boolean hasAlgorithm(int algorithm) {
        return Cbor.isInt(algorithm()) && algorithm().AsInt32Value() == algorithm;
    }

    public boolean isSignedBy(PublicPoint key, byte[] externalData) {
        return algorithmFits(key.curve())
                && SignatureCheck.fastestFor(key.curve()).verifies(key, signingInput(externalData), signature);
    }

    public byte[] signingInput(byte[] externalData) {
        return signingInput(protectedBytes, externalData, payload);
    }

    private static byte[] signingInput(byte[] protectedBytes, byte[] externalData, byte[] payload) {
        return CborWriter.array(4)
                .text("Signature1")
                .bytes(protectedBytes)
                .bytes(externalData)
                .bytes(payload)
                .encode();
    }

    Sign1 withUnprotected(CBORObject header) {
        return new Sign1(protectedBytes, protectedHeader, header, payload, signature);
    }

    private static void checkHeaders(CBORObject protectedHeader, CBORObject unprotectedHeader) throws Refusal {
        checkLabels(protectedHeader, "the protected header");
        checkLabels(unprotectedHeader, "the unprotected header");
        for (CBORObject label : unprotectedHeader.getKeys()) {
            if (protectedHeader.ContainsKey(label)) {
                throw malformed("the label " + Quote.of(label.toString()) + " stands in both headers");
            }
        }
        if (!isLabel(Cbor.get(protectedHeader, ALGORITHM))) {
            throw malformed("the protected header needs alg (1)");
        }
        if (Cbor.get(unprotectedHeader, CRITICAL) != null) {
            throw malformed("crit (2) belongs in the protected header");
        }
        CBORObject critical = Cbor.get(protectedHeader, CRITICAL);
        if (critical != null && !namesOnlyAlgorithm(critical)) {
            throw malformed("crit (2) may name only alg (1)");
        }
    }

    private static boolean namesOnlyAlgorithm(CBORObject critical) {
        return Cbor.is(critical, CBORType.Array)
                && critical.size() > 0
                && critical.getValues().stream().allMatch(CBORObject.FromObject(ALGORITHM)::equals);
    }

    private static void checkLabels(CBORObject header, String what) throws Refusal {
        if (!Cbor.is(header, CBORType.Map)) {
            throw malformed(what + " is not a map");
        }
        for (CBORObject label : header.getKeys()) {
            if (!isLabel(label)) {
                throw malformed(what + " has a label that is neither an integer nor text");
            }
        }
    }

    private static boolean isLabel(@Nullable CBORObject item) {
        return Cbor.is(item, CBORType.Integer) || Cbor.is(item, CBORType.TextString);
    }

    private static byte[] byteString(CBORObject item, String what) throws Refusal {
        if (!Cbor.is(item, CBORType.ByteString)) {
            throw malformed(what + " is not a byte string");
        }
        return item.GetByteString();
    }

    private static Refusal malformed(String explanation) {
        return new Refusal(Reason.MALFORMED, explanation);
    }
}
