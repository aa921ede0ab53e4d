package dev.roost.channel.edhoc;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.KeyHandle;
import org.bouncycastle.crypto.ec.CustomNamedCurves;

/**
 * The cipher suites. Both use AES-CCM-16-64-128, SHA-256 and MACs of 8 bytes. Each end needs this lasting key:
 *
 * <pre>
 *            suite 0   suite 2
 * method 0   Ed25519   P-256
 * method 3   X25519    P-256
 * </pre>
 *
 * An X25519 key has no Roost identity, so a gateway has none, and steers method 3 to suite 2.
 */
public enum Suite {
    CURVE25519(0),
    P256(2);

    /** The length of an ephemeral key on the wire, in both suites. */
    static final int KEY_BYTES = 32;

    private final int number;

    Suite(int number) {
        this.number = number;
    }

    int number() {
        return number;
    }

    KeyKind keyFor(Method method) {
        if (this == P256) {
            return KeyKind.P256;
        }
        return method == Method.SIGNATURE ? KeyKind.ED25519 : KeyKind.X25519;
    }

    /** Validates G_X or G_Y, and returns it as {@link KeyHandle#agree} takes it. */
    byte[] peerKey(byte[] x) throws ChannelFailure {
        if (x.length != KEY_BYTES) {
            throw new ChannelFailure(Fault.MALFORMED, "the ephemeral key has " + x.length + " bytes, not 32");
        }
        if (this == CURVE25519) {
            return x;
        }
        try {
            // Either y gives the same secret.
            return CustomNamedCurves.getByName("secp256r1")
                    .getCurve()
                    .decodePoint(concatenate(new byte[] {2}, x))
                    .getEncoded(false);
        } catch (IllegalArgumentException e) {
            throw new ChannelFailure(Fault.MALFORMED, "the ephemeral key is not a point on P-256");
        }
    }
}
