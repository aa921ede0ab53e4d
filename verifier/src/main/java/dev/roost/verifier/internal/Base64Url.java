package dev.roost.verifier.internal;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.Base64;

/** Unpadded base64url, with exactly one spelling for any bytes. */
public final class Base64Url {
    private static final Base64.Encoder ENCODER = Base64.getUrlEncoder().withoutPadding();

    private Base64Url() {}

    public static String encode(byte[] bytes) {
        return ENCODER.encodeToString(bytes);
    }

    public static byte[] decode(String text, String what) throws Refusal {
        return decode(text, what, Reason.MALFORMED);
    }

    static byte[] decode(String text, String what, Reason reason) throws Refusal {
        byte[] bytes;
        try {
            bytes = Base64.getUrlDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw new Refusal(reason, what + " is not base64url");
        }
        if (!encode(bytes).equals(text)) {
            throw new Refusal(reason, what + " is base64url with padding or stray bits");
        }
        return bytes;
    }
}
