package dev.roost.verifier.internal;

import java.util.Arrays;
import java.util.Locale;

/** What vouches for a message. The lower-case names are shown by the API, and the codes are stored. */
public enum Protection {
    SIGNATURE(0),
    DTLS(1),
    OSCORE(2);

    private final int code;

    Protection(int code) {
        this.code = code;
    }

    public static Protection withCode(long code) {
        return Arrays.stream(values())
                .filter(protection -> protection.code == code)
                .findFirst()
                .orElseThrow();
    }

    public int code() {
        return code;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
