package dev.roost.radio.frame;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalInt;

/**
 * The IPv6 and UDP headers of RFC 6282, for one hop with no contexts.
 *
 * @param length of the UDP header and payload, where the sender has not elided it
 */
record CompressedHeader(int sourcePort, int destinationPort, int checksum, OptionalInt length) {
    private static final int UNCOMPRESSED = 0x41;
    private static final int IPHC = 0x60;
    private static final int NEXT_IS_COMPRESSED = 0x04;
    private static final int CONTEXTS_OR_MULTICAST = 0xcc;
    private static final int[] TRAFFIC_BYTES = {4, 3, 1, 0};
    /** No traffic class or flow, a compressed UDP header, a hop limit of 64, and both addresses elided. */
    private static final char SHORTEST = 0x7e33;

    private static final int UDP = 0xf0;
    private static final int BYTE_PORTS = 0xf000;
    private static final int NIBBLE_PORTS = 0xf0b0;

    static byte[] encode(Udp datagram, Hop hop) {
        int from = datagram.sourcePort();
        int to = datagram.destinationPort();
        ByteBuffer out = ByteBuffer.allocate(9).putChar(SHORTEST);
        if ((from & 0xfff0) == NIBBLE_PORTS && (to & 0xfff0) == NIBBLE_PORTS) {
            out.put((byte) (UDP | 3)).put((byte) ((from << 4) | (to & 15)));
        } else if ((from & 0xff00) == BYTE_PORTS) {
            out.put((byte) (UDP | 2)).put((byte) from).putChar((char) to);
        } else if ((to & 0xff00) == BYTE_PORTS) {
            out.put((byte) (UDP | 1)).putChar((char) from).put((byte) to);
        } else {
            out.put((byte) UDP).putChar((char) from).putChar((char) to);
        }
        out.putChar((char) datagram.checksum(hop));
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Reads up to the UDP payload. An address that is spelled out must be the frame's, so that no node poses as another. */
    static CompressedHeader read(ByteBuffer in, Hop hop) throws Dropped {
        try {
            int dispatch = unsigned(in);
            if (dispatch == UNCOMPRESSED) {
                return readUncompressed(in, hop);
            }
            int modes = unsigned(in);
            if ((dispatch & 0xe0) != IPHC || (modes & CONTEXTS_OR_MULTICAST) != 0) {
                throw new Dropped(Drop.UNSUPPORTED, "not stateless unicast 6LoWPAN");
            }
            in.get(new byte[TRAFFIC_BYTES[(dispatch >> 3) & 3]]);
            boolean compressed = (dispatch & NEXT_IS_COMPRESSED) != 0;
            if (!compressed) {
                requireUdp(unsigned(in));
            }
            if ((dispatch & 3) == 0) {
                in.get();
            }
            requireAddress(in, modes >> 4, hop.source());
            requireAddress(in, modes & 3, hop.destination());
            return compressed ? readCompressedUdp(in) : readUdp(in);
        } catch (BufferUnderflowException e) {
            throw new Dropped(Drop.MALFORMED, "the frame ends within its 6LoWPAN header");
        }
    }

    private static CompressedHeader readUncompressed(ByteBuffer in, Hop hop) throws Dropped {
        int version = in.getInt() >>> 28;
        int length = in.getChar();
        requireUdp(unsigned(in));
        in.get();
        requireAddress(in, 0, hop.source());
        requireAddress(in, 0, hop.destination());
        CompressedHeader header = readUdp(in);
        if (version != 6 || header.length.orElseThrow() != length) {
            throw new Dropped(Drop.MALFORMED, "the IPv6 header has a wrong version or length");
        }
        return header;
    }

    private static void requireUdp(int protocol) throws Dropped {
        if (protocol != Udp.PROTOCOL) {
            throw new Dropped(Drop.UNSUPPORTED, "not UDP");
        }
    }

    private static void requireAddress(ByteBuffer in, int mode, MacAddress expected) throws Dropped {
        boolean same = switch (mode) {
            case 0 -> in.getLong() == MacAddress.LINK_LOCAL_PREFIX && in.getLong() == expected.interfaceId();
            case 1 -> in.getLong() == expected.interfaceId();
            case 2 -> (MacAddress.SHORT_INTERFACE | in.getChar()) == expected.interfaceId();
            default -> true;
        };
        if (!same) {
            throw new Dropped(Drop.WRONG_ADDRESS, "an IPv6 address is not the one that follows from the frame's");
        }
    }

    private static CompressedHeader readUdp(ByteBuffer in) {
        int from = in.getChar();
        int to = in.getChar();
        int length = in.getChar();
        return new CompressedHeader(from, to, in.getChar(), OptionalInt.of(length));
    }

    private static CompressedHeader readCompressedUdp(ByteBuffer in) throws Dropped {
        int form = unsigned(in);
        if ((form & 0xfc) != UDP) {
            throw new Dropped(Drop.UNSUPPORTED, "not UDP with a checksum");
        }
        if ((form & 3) == 3) {
            int both = unsigned(in);
            return new CompressedHeader(
                    NIBBLE_PORTS | (both >> 4), NIBBLE_PORTS | (both & 15), in.getChar(), OptionalInt.empty());
        }
        int from = (form & 2) != 0 ? BYTE_PORTS | unsigned(in) : in.getChar();
        int to = (form & 1) != 0 ? BYTE_PORTS | unsigned(in) : in.getChar();
        return new CompressedHeader(from, to, in.getChar(), OptionalInt.empty());
    }

    private static int unsigned(ByteBuffer in) {
        return in.get() & 0xff;
    }

    Udp around(byte[] payload, Hop hop) throws Dropped {
        if (length.isPresent() && length.getAsInt() != Udp.HEADER_BYTES + payload.length) {
            throw new Dropped(Drop.MALFORMED, "the UDP length is wrong");
        }
        Udp datagram = new Udp(sourcePort, destinationPort, payload);
        if (datagram.checksum(hop) != checksum) {
            throw new Dropped(Drop.BAD_CHECKSUM, "the UDP checksum is wrong");
        }
        return datagram;
    }
}
