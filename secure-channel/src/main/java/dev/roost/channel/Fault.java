package dev.roost.channel;

import java.util.Locale;

/** Why a handshake or a protected message was turned down. */
public enum Fault {
    /** Not the CBOR, point or OSCORE option that the protocol calls for. */
    MALFORMED,
    TOO_LARGE,
    UNSUPPORTED_METHOD,
    /** An ordinary step of negotiation. */
    WRONG_SUITE,
    CRITICAL_EAD,
    UNSUPPORTED_CREDENTIAL,
    UNKNOWN_CREDENTIAL,
    /** The signature or MAC is not by the credential's key. */
    BAD_PROOF,
    NOT_ADMITTED,
    UNKNOWN_HANDSHAKE,
    /** The other end sent an error. */
    PEER_ERROR,
    UNKNOWN_CONTEXT,
    BAD_TAG,
    REPLAY,
    /** An ordinary step after a restart: the request must come again with Echo. */
    CHALLENGE,
    /** A bound was reached, or storage failed. */
    OVERLOADED;

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    @Override
    public String toString() {
        return label;
    }
}
