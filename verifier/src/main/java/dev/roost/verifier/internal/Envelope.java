package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A signed message whose form is right. Nothing in it is to be believed until its signature has been checked. */
public sealed interface Envelope permits CoseEnvelope, JwsEnvelope, JssEnvelope {
    /** Checks size, format and form, in that order. */
    static Envelope parse(byte[] message, int contentFormat) throws Refusal {
        return EnvelopeFormats.parse(message, contentFormat, Limits.MESSAGE_BYTES);
    }

    /** The same for a message that a gateway serves, which can be a little longer than the one it got. */
    static Envelope parseForwarded(byte[] message, int contentFormat) throws Refusal {
        return EnvelopeFormats.parse(message, contentFormat, Limits.FORWARDED_BYTES);
    }

    /** The message as it came. */
    byte[] bytes();

    int contentFormat();

    CarriedNumber number();

    byte[] payload();

    byte[] signature();

    /** The algorithm that the message claims, as text. */
    String algorithm();

    boolean algorithmFits(Curve curve);

    /** The bytes that the signature must cover. */
    byte[] signingInput(Identity identity, String target, long sequence);

    /** Says so if the envelope spells out another identity or target than these. */
    default Optional<String> misdirection(Identity identity, String target) {
        return Optional.empty();
    }

    /** False if the signature covers no target. */
    default boolean namesTarget() {
        return true;
    }

    /** The message as applications get it, with all that they need to check it. */
    default byte[] forwarded(Identity identity, long sequence) {
        return bytes();
    }

    /** The reading inside, resolved, oldest record first. */
    default List<ResolvedRecord> records(String topicPath, Instant arrival) throws Refusal {
        return SenmlResolver.resolve(SenmlReader.read(payload()), topicPath, arrival);
    }

    /** What a repeat has in common with its original. The signature is left out, since ECDSA's can be altered. */
    default byte[] fingerprint(String target) {
        byte[] targetBytes = target.getBytes(UTF_8);
        return Sha256.truncated(
                ByteBuffer.allocate(Integer.BYTES).putInt(targetBytes.length).array(), targetBytes, payload());
    }

    /** Checks that the curve is allowed, and that the algorithm and the signature's length are that curve's. */
    default void requireFit(Curve curve, boolean weakCurvesAllowed) throws Refusal {
        if (curve.isWeak() && !weakCurvesAllowed) {
            throw new Refusal(
                    Reason.UNSUPPORTED_ALGORITHM, curve + " is a weak curve, which needs --allow-weak-curves");
        }
        if (!algorithmFits(curve)) {
            throw new Refusal(Reason.UNSUPPORTED_ALGORITHM, "alg " + algorithm() + " does not fit a key on " + curve);
        }
        byte[] signature = signature();
        if (signature.length != curve.signatureBytes()) {
            boolean der = curve != Curve.ED25519 && looksLikeDer(signature);
            throw new Refusal(
                    Reason.MALFORMED,
                    der
                            ? "the signature is in DER; send r and s, " + curve.signatureBytes() / 2 + " bytes each"
                            : "a signature on " + curve + " has " + curve.signatureBytes() + " bytes, not "
                                    + signature.length);
        }
    }

    /** A SEQUENCE whose length, in the short or the long form, is that of the rest. */
    private static boolean looksLikeDer(byte[] signature) {
        int head = signature.length > 1 && signature[1] == (byte) 0x81 ? 3 : 2;
        return signature.length > head
                && signature[0] == 0x30
                && (signature[head - 1] & 0xff) == signature.length - head;
    }

    default boolean isSignedBy(PublicPoint key, Identity identity, String target, long sequence) {
        return misdirection(identity, target).isEmpty()
                && SignatureCheck.fastestFor(key.curve())
                        .verifies(key, signingInput(identity, target, sequence), signature());
    }

    default void requireSignedBy(PublicPoint key, Identity identity, String target, long sequence) throws Refusal {
        if (!isSignedBy(key, identity, target, sequence)) {
            throw new Refusal(
                    Reason.BAD_SIGNATURE,
                    misdirection(identity, target)
                            .orElse("not signed by this device for this target and the number " + sequence));
        }
    }
}
