package dev.roost.verifier.internal;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;

/** Decides which envelope a message is, from its Content-Format or, without one, its first byte. */
public final class EnvelopeFormats {
    private static final int COSE_TAG = 0xd2;
    private static final int ARRAY_OF_FOUR = 0x84;
    private static final int MAJOR_ARRAY = 4;
    private static final int MAJOR_MAP = 5;

    private EnvelopeFormats() {}

    /** Whether this is link format or SenML with no envelope around it. */
    public static boolean isBare(byte[] message, int contentFormat) {
        int first = byteAt(message, 0);
        return switch (contentFormat) {
            case ContentFormat.LINK_FORMAT, ContentFormat.SENML_JSON, ContentFormat.SENML_CBOR -> true;
            case ContentFormat.NONE, ContentFormat.TEXT, ContentFormat.JSON ->
                first == '<' || first == '[' || isCborPack(message);
            case ContentFormat.COSE_SIGN1 -> isCborPack(message);
            default -> false;
        };
    }

    static Envelope parse(byte[] message, int contentFormat, int maxBytes) throws Refusal {
        if (message.length > maxBytes) {
            throw new Refusal(
                    Reason.TOO_LARGE, "a signed message has at most " + maxBytes + " bytes, not " + message.length);
        }
        if (isBare(message, contentFormat)) {
            throw new Refusal(Reason.SIGNATURE_REQUIRED, "this came without a signed envelope");
        }
        return switch (contentFormat == ContentFormat.NONE ? byFirstByte(message) : contentFormat) {
            case ContentFormat.COSE_SIGN1 -> CoseEnvelope.parse(message);
            case ContentFormat.TEXT -> JwsEnvelope.parseCompact(message);
            case ContentFormat.JSON ->
                JssEnvelope.matches(message) ? JssEnvelope.parse(message) : JwsEnvelope.parseFlattened(message);
            default ->
                throw new Refusal(
                        Reason.UNSUPPORTED_FORMAT,
                        "Content-Format " + contentFormat + " is not COSE (18), JWS (0, 50) or JSS (50)");
        };
    }

    private static int byFirstByte(byte[] message) throws Refusal {
        return switch (byteAt(message, 0)) {
            case COSE_TAG, ARRAY_OF_FOUR -> ContentFormat.COSE_SIGN1;
            case 'e' -> ContentFormat.TEXT;
            case '{' -> ContentFormat.JSON;
            case -1 -> throw new Refusal(Reason.MALFORMED, "the message is empty");
            default ->
                throw new Refusal(
                        Reason.UNSUPPORTED_FORMAT, "there is no Content-Format, and no envelope starts with this byte");
        };
    }

    /** An array that starts with a map, where a COSE_Sign1 starts with a byte string. */
    private static boolean isCborPack(byte[] message) {
        int first = byteAt(message, 0);
        int headLength = switch (first & 0x1f) {
            case 24 -> 2;
            case 25 -> 3;
            default -> 1;
        };
        return (first >> 5) == MAJOR_ARRAY && (byteAt(message, headLength) >> 5) == MAJOR_MAP;
    }

    private static int byteAt(byte[] message, int index) {
        return index < message.length ? message[index] & 0xff : -1;
    }
}
