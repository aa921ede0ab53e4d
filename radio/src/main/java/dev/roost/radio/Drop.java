package dev.roost.radio;

import java.util.Locale;

/** Why a frame, a datagram or a handshake was dropped. The names are public, as labels of a metric. */
public enum Drop {
    MALFORMED,
    BAD_CHECKSUM,
    UNSUPPORTED,
    WRONG_ADDRESS,
    UNKNOWN_LINK,
    UNDER_PROTECTED,
    BAD_MIC,
    REPLAY,
    COUNTER_EXHAUSTED,
    BAD_FRAGMENT,
    TOO_LARGE,
    NO_COMMON_SUITE,
    UNKNOWN_HANDSHAKE,
    BAD_HANDSHAKE,
    NOT_AUTHORIZED,
    REVOKED,
    OVERLOADED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
