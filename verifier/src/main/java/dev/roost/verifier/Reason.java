package dev.roost.verifier;

import java.util.Locale;

/** Why a message was refused. Later releases may add reasons. */
public enum Reason {
    MALFORMED,
    UNSUPPORTED_ALGORITHM,
    BAD_PAYLOAD,
    SIGNATURE_REQUIRED,
    BAD_SIGNATURE,
    REPLAY,
    STALE,
    CHALLENGE,
    NOT_AUTHORIZED,
    REVOKED,
    UNKNOWN_TOPIC,
    TOO_LARGE,
    UNSUPPORTED_FORMAT,
    OVERLOADED,
    OUT_OF_WINDOW,
    CHANNEL_REQUIRED,
    HANDSHAKE_FAILED,
    UNKNOWN_CONTEXT,
    BAD_TAG;

    /** The reason as it is written on the wire, such as {@code bad-signature}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
