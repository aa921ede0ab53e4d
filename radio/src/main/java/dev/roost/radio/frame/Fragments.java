package dev.roost.radio.frame;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A datagram cut into the payloads of as few frames as RFC 4944 allows. */
public record Fragments(Hop hop, SecurityLevel level, List<byte[]> payloads) {
    static final int FIRST = 0xc000;
    static final int LATER = 0xe000;
    static final int UNIT = 8;

    private static final int FIRST_BYTES = 4;
    private static final int LATER_BYTES = 5;

    public static Fragments of(Udp datagram, Hop hop, SecurityLevel level, int tag) throws Dropped {
        byte[] data = datagram.payload();
        if (data.length > Udp.MAX_PAYLOAD) {
            throw new Dropped(Drop.TOO_LARGE, "a datagram carries 1232 bytes, not " + data.length);
        }
        byte[] header = CompressedHeader.encode(datagram, hop);
        int room = MacFrame.room(hop, level);
        if (header.length + data.length <= room) {
            return new Fragments(hop, level, List.of(concatenate(header, data)));
        }
        int size = Udp.PLAIN_HEADERS + data.length;
        int sent = (room - FIRST_BYTES - header.length) / UNIT * UNIT;
        List<byte[]> payloads = new ArrayList<>();
        payloads.add(ByteBuffer.allocate(FIRST_BYTES + header.length + sent)
                .putChar((char) (FIRST | size))
                .putChar((char) tag)
                .put(header)
                .put(data, 0, sent)
                .array());
        while (sent < data.length) {
            int rest = data.length - sent;
            int part = rest <= room - LATER_BYTES ? rest : (room - LATER_BYTES) / UNIT * UNIT;
            payloads.add(ByteBuffer.allocate(LATER_BYTES + part)
                    .putChar((char) (LATER | size))
                    .putChar((char) tag)
                    .put((byte) ((Udp.PLAIN_HEADERS + sent) / UNIT))
                    .put(data, sent, part)
                    .array());
            sent += part;
        }
        return new Fragments(hop, level, payloads);
    }

    /** The frames of a handshake's flight. The first number is both their tag and the start of their sequence. */
    public static List<byte[]> ofFlight(byte[] flight, Hop hop, int firstNumber) throws Dropped {
        return of(Udp.handshake(flight), hop, SecurityLevel.NONE, firstNumber)
                .frames(new byte[0], 0, firstNumber & 0xffff);
    }

    public int count() {
        return payloads.size();
    }

    /** Protects the frames with consecutive counters, which the caller must never give again for this key. */
    public List<byte[]> frames(byte[] key, long sender, long firstCounter) {
        return IntStream.range(0, count())
                .mapToObj(i -> MacFrame.of(hop, level, firstCounter + i, payloads.get(i))
                        .protect(key, sender))
                .toList();
    }
}
