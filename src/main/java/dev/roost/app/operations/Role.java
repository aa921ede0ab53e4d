package dev.roost.app.operations;

import dev.roost.verifier.internal.Quote;
import java.util.Arrays;
import java.util.Locale;

/** What a token may do. */
public enum Role {
    ADMIN,
    READ_ONLY;

    public static Role parse(String text) {
        return Arrays.stream(values())
                .filter(role -> role.toString().equals(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("role is admin or read-only, not " + Quote.of(text)));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
