package dev.roost.coap;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import dev.roost.verifier.internal.Quote;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;

/** A block of addresses, such as {@code 10.0.0.0/8}. */
public final class Network {
    private final byte[] base;
    private final int bits;

    private Network(byte[] base, int bits) {
        this.base = base;
        this.bits = bits;
    }

    /**
     * Reads an address, with or without the length of its prefix.
     *
     * @throws IllegalArgumentException with the cause
     */
    public static Network parse(String text) {
        List<String> parts = Splitter.on('/').trimResults().limit(2).splitToList(text);
        if (!InetAddresses.isInetAddress(parts.get(0))) {
            throw new IllegalArgumentException(Quote.of(text) + " is not a network such as 10.0.0.0/8 or fd00::/8");
        }
        byte[] base = InetAddresses.forString(parts.get(0)).getAddress();
        int widest = Byte.SIZE * base.length;
        Integer bits = parts.size() == 1 ? Integer.valueOf(widest) : Ints.tryParse(parts.get(1));
        if (bits == null || bits < 0 || bits > widest) {
            throw new IllegalArgumentException(
                    "the prefix of " + Quote.of(text) + " is not a number from 0 to " + widest);
        }
        return new Network(base, bits);
    }

    boolean contains(InetAddress address) {
        byte[] bytes = address.getAddress();
        int whole = bits / Byte.SIZE;
        int rest = bits % Byte.SIZE;
        return bytes.length == base.length
                && Arrays.equals(bytes, 0, whole, base, 0, whole)
                && (rest == 0 || ((bytes[whole] ^ base[whole]) & 0xff) >> (Byte.SIZE - rest) == 0);
    }
}
