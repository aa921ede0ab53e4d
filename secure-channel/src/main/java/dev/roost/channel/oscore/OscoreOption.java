package dev.roost.channel.oscore;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;

/** The value of the OSCORE option (RFC 8613, section 6.1). An empty Partial IV is an absent one. */
public record OscoreOption(byte[] partialIv, Optional<byte[]> idContext, Optional<byte[]> kid) {
    static final int MAX_PARTIAL_IV_BYTES = 5;

    private static final int HAS_KID = 0x08;
    private static final int HAS_CONTEXT = 0x10;
    private static final int RESERVED = 0xe0;

    public static OscoreOption parse(byte[] value) throws ChannelFailure {
        if (value.length == 0) {
            return new OscoreOption(value, Optional.empty(), Optional.empty());
        }
        ByteBuffer in = ByteBuffer.wrap(value);
        int flags = in.get() & 0xff;
        if (flags == 0 || (flags & RESERVED) != 0 || (flags & 7) > MAX_PARTIAL_IV_BYTES) {
            throw malformed("has reserved flags");
        }
        byte[] partialIv = take(in, flags & 7);
        Optional<byte[]> context =
                (flags & HAS_CONTEXT) == 0 ? Optional.empty() : Optional.of(take(in, take(in, 1)[0] & 0xff));
        Optional<byte[]> kid = (flags & HAS_KID) == 0 ? Optional.empty() : Optional.of(take(in, in.remaining()));
        if (in.hasRemaining()) {
            throw malformed("goes on after its end");
        }
        return new OscoreOption(partialIv, context, kid);
    }

    public byte[] encode() {
        int flags = partialIv.length | (kid.isPresent() ? HAS_KID : 0) | (idContext.isPresent() ? HAS_CONTEXT : 0);
        if (flags == 0) {
            return new byte[0];
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(flags);
        out.writeBytes(partialIv);
        idContext.ifPresent(context -> {
            out.write(context.length);
            out.writeBytes(context);
        });
        kid.ifPresent(out::writeBytes);
        return out.toByteArray();
    }

    /** The Recipient ID that a request names. */
    public ConnectionId requestKid() throws ChannelFailure {
        if (kid.isEmpty() || partialIv.length == 0) {
            throw malformed("of a request needs a kid and a Partial IV");
        }
        if (kid.get().length > ConnectionId.MAX_BYTES) {
            throw new ChannelFailure(Fault.UNKNOWN_CONTEXT, "no context has so long a kid");
        }
        return new ConnectionId(kid.get());
    }

    /** The sender's number, or -1 without a Partial IV. */
    public long number() {
        long number = partialIv.length == 0 ? -1 : 0;
        for (byte next : partialIv) {
            number = (number << 8) | (next & 0xff);
        }
        return number;
    }

    private static byte[] take(ByteBuffer in, int length) throws ChannelFailure {
        if (in.remaining() < length) {
            throw malformed("is cut short");
        }
        byte[] part = new byte[length];
        in.get(part);
        return part;
    }

    private static ChannelFailure malformed(String problem) {
        return new ChannelFailure(Fault.MALFORMED, "the OSCORE option " + problem);
    }
}
