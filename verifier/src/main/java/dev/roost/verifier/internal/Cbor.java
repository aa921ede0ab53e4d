package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORException;
import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import org.jspecify.annotations.Nullable;

/** Strict CBOR: one item, no duplicate keys, nothing after the end, and a bounded depth. */
public final class Cbor {
    private Cbor() {}

    public static CBORObject decode(byte[] bytes, String what, Reason reason) throws Refusal {
        CborShape.check(bytes, what, reason);
        try {
            return CBORObject.DecodeFromBytes(bytes);
        } catch (CBORException e) {
            throw new Refusal(reason, what + " is not valid CBOR: " + Quote.of(String.valueOf(e.getMessage())));
        }
    }

    /** The library sees through tags, which would let a tagged item pass for a plain one. */
    public static boolean is(@Nullable CBORObject item, CBORType type) {
        return item != null && item.getType() == type && !item.isTagged();
    }

    public static boolean isInt(@Nullable CBORObject item) {
        return item != null && is(item, CBORType.Integer) && item.CanValueFitInInt32();
    }

    /** A map's value under an integer label. */
    public static @Nullable CBORObject get(CBORObject map, int label) {
        return map.get(CBORObject.FromObject(label));
    }
}
