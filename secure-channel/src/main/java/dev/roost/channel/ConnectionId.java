package dev.roost.channel;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An EDHOC connection identifier, which becomes an OSCORE Sender or Recipient ID. It is not a secret. */
public record ConnectionId(byte[] bytes) {
    /** What OSCORE's nonce has room for. */
    public static final int MAX_BYTES = AesCcm.NONCE_BYTES - 6;

    public ConnectionId {
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("an identifier has at most 7 bytes, not " + bytes.length);
        }
    }

    /** For bytes from the network. */
    public static ConnectionId parse(byte[] bytes) throws ChannelFailure {
        if (bytes.length > MAX_BYTES) {
            throw new ChannelFailure(Fault.MALFORMED, "an identifier has at most 7 bytes, not " + bytes.length);
        }
        return new ConnectionId(bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConnectionId that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
