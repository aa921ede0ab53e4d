package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.jspecify.annotations.Nullable;

/**
 * A public key as a point.
 *
 * @param raw the 32 bytes of RFC 8032, or the uncompressed point of SEC 1
 */
public record PublicPoint(Curve curve, byte[] raw) {
    private static final int KEY_TYPE = 1;
    private static final int CURVE = -1;
    private static final int X = -2;
    private static final int Y = -3;
    private static final int PRIVATE = -4;

    /** Reads a COSE_Key's form. Whether the point is sound is left to {@link #validate}, which costs far more. */
    public static PublicPoint decode(byte[] coseKey) throws Refusal {
        CBORObject key = Cbor.decode(coseKey, "the key", Reason.MALFORMED);
        if (!Cbor.is(key, CBORType.Map) || Cbor.get(key, KEY_TYPE) == null || Cbor.get(key, CURVE) == null) {
            throw new Refusal(Reason.MALFORMED, "the key is not a COSE_Key with a type (1) and a curve (-1)");
        }
        if (Cbor.get(key, PRIVATE) != null) {
            throw new Refusal(Reason.MALFORMED, "the key has a private part (-4); make a new one");
        }
        Curve curve = curveOf(key);
        byte[] x = coordinate(curve, Cbor.get(key, X), "x");
        if (curve == Curve.ED25519) {
            return new PublicPoint(curve, x);
        }
        CBORObject y = Cbor.get(key, Y);
        if (y != null && Cbor.is(y, CBORType.Boolean)) {
            byte[] compressed = ByteBuffer.allocate(1 + x.length)
                    .put((byte) (y.isTrue() ? 3 : 2))
                    .put(x)
                    .array();
            return new PublicPoint(curve, onCurve(curve, compressed).getEncoded(false));
        }
        return new PublicPoint(
                curve,
                ByteBuffer.allocate(1 + 2 * x.length)
                        .put((byte) 4)
                        .put(x)
                        .put(coordinate(curve, y, "y"))
                        .array());
    }

    /** Refuses a point that is off its curve or outside the subgroup of prime order. */
    public void validate() throws Refusal {
        if (curve != Curve.ED25519) {
            onCurve(curve, raw);
        } else if (!Ed25519.validatePublicKeyFull(raw, 0)) {
            throw new Refusal(Reason.MALFORMED, "the key is off Ed25519, or has a part of small order");
        }
    }

    /** The key as RFC 9679 encodes it for a thumbprint: the protocol's P. */
    public byte[] encode() {
        CborWriter key = CborWriter.map(curve == Curve.ED25519 ? 3 : 4)
                .number(KEY_TYPE)
                .number(curve.keyType())
                .number(CURVE)
                .item(curve.coseCurve());
        if (curve == Curve.ED25519) {
            return key.number(X).bytes(raw).encode();
        }
        int middle = 1 + curve.coordinateBytes();
        return key.number(X)
                .bytes(Arrays.copyOfRange(raw, 1, middle))
                .number(Y)
                .bytes(Arrays.copyOfRange(raw, middle, raw.length))
                .encode();
    }

    public Identity identity(byte[] other) {
        return Identity.fromBytes(Sha256.truncated(encode(), other));
    }

    private static Curve curveOf(CBORObject key) throws Refusal {
        for (Curve curve : Curve.values()) {
            if (curve.coseCurve().equals(Cbor.get(key, CURVE))) {
                if (!CBORObject.FromObject(curve.keyType()).equals(Cbor.get(key, KEY_TYPE))) {
                    throw new Refusal(Reason.MALFORMED, "a key on " + curve + " has the type " + curve.keyType());
                }
                return curve;
            }
        }
        throw new Refusal(Reason.UNSUPPORTED_ALGORITHM, "the key's type or curve is not supported");
    }

    private static byte[] coordinate(Curve curve, @Nullable CBORObject item, String name) throws Refusal {
        if (item == null
                || !Cbor.is(item, CBORType.ByteString)
                || item.GetByteString().length != curve.coordinateBytes()) {
            throw new Refusal(
                    Reason.MALFORMED,
                    "a key on " + curve + " needs " + name + " in " + curve.coordinateBytes() + " bytes");
        }
        return item.GetByteString();
    }

    private static ECPoint onCurve(Curve curve, byte[] encoded) throws Refusal {
        try {
            return curve.parameters().getCurve().decodePoint(encoded);
        } catch (IllegalArgumentException e) {
            throw new Refusal(Reason.MALFORMED, "the key is not a point on " + curve);
        }
    }
}
