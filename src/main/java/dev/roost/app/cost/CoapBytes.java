package dev.roost.app.cost;

import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;

/** CoAP messages as Californium encodes them. */
final class CoapBytes {
    private static final int SENML_CBOR = 112;
    private static final byte[] TOKEN = new byte[4];

    private CoapBytes() {}

    /** A non-confirmable reading. */
    static Request put(String path, byte[] payload) {
        Request request = new Request(CoAP.Code.PUT, CoAP.Type.NON);
        request.setPayload(payload).getOptions().setUriPath(path);
        return request;
    }

    /** A reading with no envelope, for a topic of the publish-subscribe draft. */
    static Request barePut(Reading reading) {
        Request request = put("ps/data/1", reading.senml());
        request.getOptions().setContentFormat(SENML_CBOR);
        return request;
    }

    /** A message that gets no answer, and so has no token. */
    static byte[] alone(Request request) {
        return encode(request, CoAP.Type.NON, new byte[0]);
    }

    /** A confirmable request or its piggybacked answer. */
    static byte[] exchanged(Message message) {
        return encode(message, message instanceof Request ? CoAP.Type.CON : CoAP.Type.ACK, TOKEN);
    }

    private static byte[] encode(Message message, CoAP.Type type, byte[] token) {
        message.setType(type).setMID(1).setToken(token);
        return new UdpDataSerializer().getByteArray(message);
    }
}
