package dev.roost.app.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.eclipse.californium.elements.AddressEndpointContext;

/** A UDP socket on loopback that answers each CoAP request as a test tells it to. */
public final class MockGateway implements AutoCloseable {
    private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final AtomicInteger messageIds = new AtomicInteger();

    /** The script returns null to leave a request unanswered. */
    public MockGateway(Function<Request, Message> script) throws IOException {
        Thread thread = new Thread(() -> serve(script), "mock gateway");
        thread.setDaemon(true);
        thread.start();
    }

    public static Response response(ResponseCode code, String text) {
        Response response = new Response(code);
        response.setPayload(text);
        return response;
    }

    private void serve(Function<Request, Message> script) {
        try {
            while (true) {
                DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
                socket.receive(packet);
                if (new UdpDataParser().parseMessage(Arrays.copyOf(packet.getData(), packet.getLength()))
                        instanceof Request request) {
                    request.setSourceContext(new AddressEndpointContext((InetSocketAddress) packet.getSocketAddress()));
                    requests.add(request);
                    Message answer = script.apply(request);
                    if (answer != null) {
                        send(
                                request,
                                answer,
                                answer instanceof Response ? CoAP.Type.ACK : CoAP.Type.RST,
                                request.getMID());
                    }
                }
            }
        } catch (IOException e) {
            if (!socket.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public void sendNotification(Request observation, Response notification) throws IOException {
        send(observation, notification, CoAP.Type.NON, messageIds.incrementAndGet());
    }

    private void send(Request request, Message message, CoAP.Type type, int messageId) throws IOException {
        message.setType(type).setMID(messageId).setToken(type == CoAP.Type.RST ? Token.EMPTY : request.getToken());
        byte[] bytes = new UdpDataSerializer().getByteArray(message);
        socket.send(new DatagramPacket(
                bytes, bytes.length, request.getSourceContext().getPeerAddress()));
    }

    /** The requests so far whose path, without the leading slash, starts like this. */
    public List<Request> requests(String pathStart) {
        return requests.stream()
                .filter(request -> request.getOptions().getUriPathString().startsWith(pathStart))
                .toList();
    }

    public GatewayAddress address() {
        return new GatewayAddress("127.0.0.1", socket.getLocalPort());
    }

    @Override
    public void close() {
        socket.close();
    }
}
