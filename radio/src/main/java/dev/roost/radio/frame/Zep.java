package dev.roost.radio.frame;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A frame in the ZigBee Encapsulation Protocol, as sniffers and simulated radios put it into UDP.
 *
 * @param frame without its FCS
 */
public record Zep(int channel, byte[] frame) {
    /** One byte more than the longest, so that a longer datagram shows as such. */
    public static final int BUFFER_BYTES = 32 + MacFrame.MAX_BYTES + 1;

    private static final int V1_HEADER_BYTES = 16;
    private static final int V2_HEADER_BYTES = 32;
    private static final int DATA = 1;
    private static final int WITH_FCS = 1;
    private static final int FCS_WAS_RIGHT = 0x80;

    public static Zep parse(byte[] datagram) throws Dropped {
        if (datagram.length < 4 || datagram[0] != 'E' || datagram[1] != 'X') {
            throw new Dropped(Drop.MALFORMED, "not ZEP");
        }
        boolean first = datagram[2] == 1;
        if (!first && (datagram[2] != 2 || datagram[3] != DATA)) {
            throw new Dropped(Drop.UNSUPPORTED, "not a data packet of ZEP version 1 or 2");
        }
        int start = first ? V1_HEADER_BYTES : V2_HEADER_BYTES;
        int length = datagram.length - start;
        if (length < MacFrame.FCS_BYTES || length != datagram[start - 1]) {
            throw new Dropped(
                    Drop.MALFORMED, "the frame's length is not what the ZEP header says, or not from 2 to 127");
        }
        int channelAt = first ? 3 : 4;
        int end = datagram.length - MacFrame.FCS_BYTES;
        byte[] frame = Arrays.copyOfRange(datagram, start, end);
        int trailer = (datagram[end] & 0xff) | ((datagram[end + 1] & 0xff) << 8);
        if (datagram[channelAt + 3] == 0 ? ((trailer >> 8) & FCS_WAS_RIGHT) == 0 : trailer != fcs(frame)) {
            throw new Dropped(Drop.BAD_CHECKSUM, "the FCS is wrong");
        }
        return new Zep(datagram[channelAt] & 0xff, frame);
    }

    public byte[] encode() {
        int fcs = fcs(frame);
        return ByteBuffer.allocate(V2_HEADER_BYTES + frame.length + MacFrame.FCS_BYTES)
                .put(new byte[] {'E', 'X', 2, DATA, (byte) channel, 0, 0, WITH_FCS})
                .position(V2_HEADER_BYTES - 1)
                .put((byte) (frame.length + MacFrame.FCS_BYTES))
                .put(frame)
                .put((byte) fcs)
                .put((byte) (fcs >> 8))
                .array();
    }

    private static int fcs(byte[] frame) {
        int crc = 0;
        for (byte next : frame) {
            crc ^= next & 0xff;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >> 1) ^ ((crc & 1) * 0x8408);
            }
        }
        return crc;
    }
}
