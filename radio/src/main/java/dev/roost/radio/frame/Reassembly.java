package dev.roost.radio.frame;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Makes datagrams of frames' payloads. Each sender has one unfinished datagram at most, in order. For one thread. */
public final class Reassembly {
    private static final int SENDERS = 1024;
    private static final Duration LIFETIME = Duration.ofSeconds(60);
    private static final int KIND = 0xf800;

    private final Map<MacAddress, Unfinished> unfinished = new LinkedHashMap<>();
    private final Clock clock;
    private final Runnable onAbandoned;

    private record Unfinished(int size, int tag, CompressedHeader header, ByteBuffer payload, Instant expiry) {}

    /** The action runs for each datagram that is given up for another. */
    public Reassembly(Clock clock, Runnable onAbandoned) {
        this.clock = clock;
        this.onAbandoned = onAbandoned;
    }

    /** Empty while fragments are missing. */
    public Optional<Udp> take(Hop hop, byte[] payload) throws Dropped {
        ByteBuffer in = ByteBuffer.wrap(payload);
        int kind = payload.length < 2 ? 0 : in.getChar(0) & KIND;
        if (kind != Fragments.FIRST && kind != Fragments.LATER) {
            CompressedHeader header = CompressedHeader.read(in, hop);
            return Optional.of(header.around(Arrays.copyOfRange(payload, in.position(), payload.length), hop));
        }
        if (payload.length < 5) {
            throw new Dropped(Drop.MALFORMED, "the frame ends within its fragment header");
        }
        int size = in.getChar() & ~KIND;
        int tag = in.getChar();
        Unfinished datagram = kind == Fragments.FIRST ? begin(hop, size, tag, in) : resume(hop, size, tag, in);
        if (in.remaining() > datagram.payload.remaining()
                || (in.remaining() < datagram.payload.remaining() && in.remaining() % Fragments.UNIT != 0)) {
            throw new Dropped(Drop.BAD_FRAGMENT, "the fragment's length does not fit its datagram");
        }
        datagram.payload.put(in);
        if (kind == Fragments.FIRST) {
            keep(hop.source(), datagram);
        }
        if (datagram.payload.hasRemaining()) {
            return Optional.empty();
        }
        unfinished.remove(hop.source());
        byte[] whole = new byte[datagram.payload.capacity()];
        datagram.payload.get(0, whole);
        return Optional.of(datagram.header.around(whole, hop));
    }

    private Unfinished begin(Hop hop, int size, int tag, ByteBuffer in) throws Dropped {
        int length = size - Udp.PLAIN_HEADERS;
        if (length < 0) {
            throw new Dropped(Drop.BAD_FRAGMENT, "the datagram is shorter than its headers");
        }
        if (length > Udp.MAX_PAYLOAD) {
            throw new Dropped(Drop.TOO_LARGE, "a datagram carries 1232 bytes, not " + length);
        }
        return new Unfinished(
                size,
                tag,
                CompressedHeader.read(in, hop),
                ByteBuffer.allocate(length),
                clock.instant().plus(LIFETIME));
    }

    private Unfinished resume(Hop hop, int size, int tag, ByteBuffer in) throws Dropped {
        int offset = (in.get() & 0xff) * Fragments.UNIT - Udp.PLAIN_HEADERS;
        Unfinished datagram = unfinished.get(hop.source());
        if (datagram == null
                || datagram.size != size
                || datagram.tag != tag
                || datagram.payload.position() != offset
                || clock.instant().isAfter(datagram.expiry)) {
            throw new Dropped(Drop.BAD_FRAGMENT, "the fragment is not the next of a datagram in progress");
        }
        return datagram;
    }

    private void keep(MacAddress sender, Unfinished datagram) {
        if (unfinished.remove(sender) != null) {
            onAbandoned.run();
        } else if (unfinished.size() == SENDERS) {
            unfinished.remove(unfinished.keySet().iterator().next());
            onAbandoned.run();
        }
        unfinished.put(sender, datagram);
    }
}
