package dev.roost.verifier;

import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.PublicPoint;
import org.jspecify.annotations.Nullable;

/** A device's public key, with the other information that its identity covers. Immutable. */
public final class DeviceKey {
    private static final int MAX_OTHER_BYTES = 4096;
    private static final byte[] NOTHING = {};

    private final PublicPoint point;
    private final byte[] other;
    private final Identity identity;

    private DeviceKey(PublicPoint point, byte[] other) throws Refusal {
        if (other.length > MAX_OTHER_BYTES) {
            throw new Refusal(Reason.MALFORMED, "pk-other has " + other.length + " bytes; the limit is 4096");
        }
        this.point = point;
        this.other = other.length == 0 ? NOTHING : other.clone();
        identity = point.identity(this.other);
    }

    /**
     * Reads the {@code pk} and {@code pk-other} attributes of a lookup, and proves that they belong to an identity
     * that the caller trusts. The gateway is not trusted for any of it.
     */
    public static DeviceKey fromLookup(Identity trusted, String pk, @Nullable String pkOther) throws Refusal {
        byte[] other = pkOther == null ? NOTHING : Base64Url.decode(pkOther, "pk-other");
        DeviceKey key = parse(Base64Url.decode(pk, "pk"), other);
        if (!key.identity.equals(trusted)) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "the key belongs to " + key.identity + ", not to " + trusted);
        }
        return key;
    }

    /** Reads a COSE_Key and checks that it is a sound public key. {@code other} is usually empty. */
    public static DeviceKey parse(byte[] coseKey, byte[] other) throws Refusal {
        PublicPoint point = PublicPoint.decode(coseKey);
        point.validate();
        return new DeviceKey(point, other);
    }

    /**
     * Rebuilds a key that {@link #parse} has accepted before, without the costly check of its point. Use it only on
     * your own storage.
     *
     * @throws IllegalArgumentException if the bytes are not a key
     */
    public static DeviceKey restore(byte[] encoded, byte[] other) {
        try {
            return new DeviceKey(PublicPoint.decode(encoded), other);
        } catch (Refusal damaged) {
            throw new IllegalArgumentException("not a stored key: " + damaged.explanation(), damaged);
        }
    }

    public Identity identity() {
        return identity;
    }

    /** The curve's name, such as {@code Ed25519} or {@code P-256}. */
    public String curve() {
        return point.curve().toString();
    }

    /** The key as RFC 9679 encodes it for a thumbprint. */
    public byte[] encoded() {
        return point.encode();
    }

    public byte[] other() {
        return other.clone();
    }

    PublicPoint point() {
        return point;
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof DeviceKey that && identity.equals(that.identity);
    }

    @Override
    public int hashCode() {
        return identity.hashCode();
    }

    @Override
    public String toString() {
        return curve() + " key of " + identity;
    }
}
