package dev.roost.radio.frame;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** A short or an extended IEEE 802.15.4 address. */
public record MacAddress(long value, boolean isExtended) {
    public static final MacAddress GATEWAY = ofShort(0);
    /** What stands for the gateway in nonces. No node may have it, or the two would share their nonces. */
    public static final long GATEWAY_EXTENDED = 0x0252_4f4f_5354_0000L;

    public static final int LAST_SHORT = 0xfffd;
    public static final int DEFAULT_PAN = 0x5253;

    static final long LINK_LOCAL_PREFIX = 0xfe80L << 48;
    static final long SHORT_INTERFACE = 0xff_fe00_0000L;
    private static final long LOCAL_BIT = 2L << 56;

    public static MacAddress ofShort(int address) {
        return new MacAddress(address, false);
    }

    public static MacAddress ofExtended(long address) {
        return new MacAddress(address, true);
    }

    /** The short address behind a link-local one that {@link #linkLocal} made of it. */
    public static Optional<MacAddress> shortOf(InetAddress address) {
        byte[] bytes = address.getAddress();
        return Optional.of(ofShort(ByteBuffer.wrap(bytes).getChar(bytes.length - 2)))
                .filter(candidate -> Arrays.equals(candidate.ipv6(), bytes));
    }

    public InetAddress linkLocal() {
        try {
            return InetAddress.getByAddress(ipv6());
        } catch (UnknownHostException e) {
            throw new IllegalStateException("16 bytes are an address", e);
        }
    }

    byte[] ipv6() {
        return ByteBuffer.allocate(16)
                .putLong(LINK_LOCAL_PREFIX)
                .putLong(interfaceId())
                .array();
    }

    long interfaceId() {
        return isExtended ? value ^ LOCAL_BIT : SHORT_INTERFACE | value;
    }

    int bytes() {
        return isExtended ? 8 : 2;
    }
}
