package dev.roost.coap;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;

/** What {@link Reach} needs to know of a CoAP message that is already bytes. */
final class Datagrams {
    private static final int EMPTY_BYTES = 4;
    private static final byte EMPTY_RESET = 0x70;

    private Datagrams() {}

    static boolean isReset(byte[] datagram) {
        return datagram.length == EMPTY_BYTES && datagram[0] == EMPTY_RESET && datagram[1] == 0;
    }

    static int messageId(byte[] datagram) {
        return Short.toUnsignedInt(ByteBuffer.wrap(datagram).getShort(2));
    }

    /** For one of the gateway's own datagrams. */
    static Token token(byte[] datagram) {
        return new Token(Arrays.copyOfRange(datagram, EMPTY_BYTES, EMPTY_BYTES + (datagram[0] & 0x0f)));
    }

    /** For one of the gateway's own datagrams. The error that ends an observation has no Observe, but is confirmable. */
    static boolean isNotification(byte[] datagram) {
        return new UdpDataParser().parseMessage(datagram) instanceof Response response
                && (response.isNotification() || response.isConfirmable());
    }

    /** For one of the gateway's own datagrams. Empty unless it is an error, whose text can be spared. */
    static OptionalInt lengthOfRefusalWithoutText(byte[] datagram) {
        if (CoAP.getCodeClass(datagram[1] & 0xff) < CoAP.CodeClass.ERROR_RESPONSE.value) {
            return OptionalInt.empty();
        }
        Message refusal = new UdpDataParser().parseMessage(datagram);
        if (refusal.getOptions().hasContentFormat()) {
            // An EDHOC error is CBOR, which cannot be cut.
            return OptionalInt.empty();
        }
        int text = refusal.getPayloadSize();
        return OptionalInt.of(text == 0 ? datagram.length : datagram.length - text - 1);
    }

    /** Ends between two characters, and never with a payload marker that no payload follows. */
    static byte[] cutText(byte[] datagram, int head, int length) {
        int end = length;
        while (end > head && end < datagram.length && (datagram[end] & 0xc0) == 0x80) {
            end--;
        }
        return Arrays.copyOf(datagram, end == head + 1 ? head : end);
    }

    /** The 4.01 with Echo (RFC 9175, section 2.4) that takes the place of an answer; nothing for a request. */
    static Optional<byte[]> challengeInPlaceOf(byte[] datagram, byte[] echo) {
        if (!(new UdpDataParser().parseMessage(datagram) instanceof Response answer)) {
            return Optional.empty();
        }
        Response challenge = Answer.challenging(echo).toResponse();
        challenge.setType(answer.getType());
        challenge.setMID(answer.getMID());
        challenge.setToken(answer.getToken());
        return Optional.of(new UdpDataSerializer().getByteArray(challenge));
    }
}
