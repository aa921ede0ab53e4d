package dev.roost.channel.edhoc;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import java.util.Arrays;

/** How EDHOC's messages stand in CoAP requests (RFC 9528, appendix A.2, and RFC 9668). */
public final class Framing {
    private static final byte[] TRUE = {(byte) 0xf5};

    private Framing() {}

    /** The payload of a POST to /.well-known/edhoc. */
    public sealed interface Posted {}

    /** The start of a handshake. */
    public record First(byte[] message1) implements Posted {
        public byte[] encode() {
            return concatenate(TRUE, message1);
        }
    }

    /** Message_3 or an error. */
    public record Next(ConnectionId responderId, byte[] message) implements Posted {
        public byte[] encode() {
            return concatenate(Items.encodeIdentifier(responderId.bytes()), message);
        }
    }

    /** The payload of a combined request. */
    public record Combined(byte[] message3, byte[] ciphertext) {
        public byte[] encode() {
            return concatenate(message3, ciphertext);
        }
    }

    public static Posted parse(byte[] payload) throws ChannelFailure {
        if (payload.length > 0 && payload[0] == TRUE[0]) {
            return new First(Arrays.copyOfRange(payload, 1, payload.length));
        }
        Items items = new Items(payload, "the payload");
        return new Next(ConnectionId.parse(items.identifier("true or C_R")), items.rest());
    }

    public static Combined parseCombined(byte[] payload) throws ChannelFailure {
        // Only the head is CBOR, so the library cannot be given the whole.
        int head = payload.length < 3 ? -1 : (payload[0] & 0xff) - 0x40;
        int end = switch (head) {
            case 24 -> 2 + (payload[1] & 0xff);
            case 25 -> 3 + ((payload[1] & 0xff) << 8) + (payload[2] & 0xff);
            default -> head >= 0 && head < 24 ? 1 + head : payload.length;
        };
        if (end >= payload.length) {
            throw new ChannelFailure(Fault.MALFORMED, "the payload is not message_3 followed by an OSCORE ciphertext");
        }
        return new Combined(Arrays.copyOf(payload, end), Arrays.copyOfRange(payload, end, payload.length));
    }
}
