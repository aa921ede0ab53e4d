package dev.roost.verifier;

import dev.roost.verifier.internal.Quote;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a device or a gateway: the first 16 bytes of the SHA-256 hash of its key. It is not a secret. */
public final class Identity implements Comparable<Identity> {
    private static final int LENGTH = 16;
    private static final Pattern SEPARATORS = Pattern.compile("[\\h\\v:-]");

    private final long high;
    private final long low;

    private Identity(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        high = buffer.getLong();
        low = buffer.getLong();
    }

    /** Takes exactly 16 bytes, or throws IllegalArgumentException. */
    public static Identity fromBytes(byte[] bytes) {
        if (bytes.length != LENGTH) {
            throw new IllegalArgumentException("an identity has 16 bytes, not " + bytes.length);
        }
        return new Identity(bytes);
    }

    /**
     * Reads an identity as a person types it: letter case, spaces, {@code -} and {@code :} are ignored.
     *
     * @throws IllegalArgumentException with the cause, unless 32 hex digits remain
     */
    public static Identity parse(String text) {
        String digits = SEPARATORS.matcher(text).replaceAll("");
        for (int i = 0; i < digits.length(); i++) {
            if (!HexFormat.isHexDigit(digits.charAt(i))) {
                throw new IllegalArgumentException("an identity has only the digits 0-9 and a-f, not "
                        + Quote.of(Character.toString(digits.codePointAt(i))));
            }
        }
        if (digits.length() != 2 * LENGTH) {
            throw new IllegalArgumentException("an identity has 32 hex digits, not " + digits.length());
        }
        return new Identity(HexFormat.of().parseHex(digits));
    }

    public byte[] toBytes() {
        return ByteBuffer.allocate(LENGTH).putLong(high).putLong(low).array();
    }

    /** In the order of the bytes, and so of the hex digits. */
    @Override
    public int compareTo(Identity other) {
        return high != other.high ? Long.compareUnsigned(high, other.high) : Long.compareUnsigned(low, other.low);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Identity that && high == that.high && low == that.low;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(high) + Long.hashCode(low);
    }

    /** 32 lower-case hex digits. */
    @Override
    public String toString() {
        return HexFormat.of().formatHex(toBytes());
    }
}
