package dev.roost.radio.handshake;

import static java.util.Objects.requireNonNull;

import dev.roost.verifier.internal.Curve;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A way to agree on the secret, with the kind of key that proves both identities. A higher bit is stronger. */
public enum Exchange {
    IDENTITY_BASED(0x0001, Family.IDENTITY, null),
    RSA_ES256(0x0010, Family.RSA, Curve.P256),
    RSA_ED25519(0x0020, Family.RSA, Curve.ED25519),
    ECDH_P256(0x0100, Family.ECDH, Curve.P256),
    ECDH_X25519(0x0200, Family.ECDH, Curve.ED25519);

    /** The paper's three. */
    public enum Family {
        ECDH,
        RSA,
        IDENTITY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final int bit;
    private final Family family;
    private final @Nullable Curve signing;

    Exchange(int bit, Family family, @Nullable Curve signing) {
        this.bit = bit;
        this.family = family;
        this.signing = signing;
    }

    /** Those of the families that a node with a key on this curve can run. */
    static List<Exchange> among(Set<Family> families, Curve curve) {
        return Arrays.stream(values())
                .filter(exchange ->
                        families.contains(exchange.family) && (exchange.signing == null || exchange.signing == curve))
                .toList();
    }

    int bit() {
        return bit;
    }

    public Family family() {
        return family;
    }

    Curve signing() {
        return requireNonNull(signing);
    }
}
