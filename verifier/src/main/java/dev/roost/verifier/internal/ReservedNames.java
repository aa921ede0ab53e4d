package dev.roost.verifier.internal;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.Locale;

/** Names that are kept for additions to the protocol, so that no device comes to depend on using one. */
public final class ReservedNames {
    private ReservedNames() {}

    public static boolean contains(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.startsWith("roost-") || lower.startsWith("pk-") || lower.startsWith("jss.");
    }

    public static Refusal refusal(String name) {
        return new Refusal(Reason.MALFORMED, Quote.of(name) + " is a reserved name that has no meaning here");
    }
}
