package dev.roost.coap;

import com.google.common.primitives.Ints;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Channel;
import dev.roost.verifier.internal.Protection;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.coap.option.OptionDefinition;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.eclipse.californium.elements.Connector;
import org.eclipse.californium.elements.EndpointContext;
import org.eclipse.californium.elements.UDPConnector;
import org.eclipse.californium.elements.config.Configuration;

/** A dispatcher with one resource, on two loopback ports. The second is plain UDP too, but passes for a channel. */
final class Rig implements AutoCloseable {
    static final Identity DEVICE = Identity.fromBytes(new byte[16]);

    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final int PATIENCE_MILLIS = 20_000;

    /** So long that nothing is sent twice during a test. */
    private static final Duration ACK_TIMEOUT = Duration.ofMinutes(1);

    final MovableTicker ticker = new MovableTicker();
    final Dispatcher dispatcher;
    final CoapEndpoint plain;
    final CoapEndpoint secure;
    private final List<DatagramSocket> sockets = new ArrayList<>();
    private int messageId;

    /** Serves every path. */
    interface Handler extends Resource {
        @Override
        default boolean serves(List<String> path) {
            return true;
        }
    }

    private record NoTunnel() implements Tunnel {
        @Override
        public List<OptionDefinition> options() {
            return List.of();
        }

        @Override
        public boolean carries(Request outer) {
            return false;
        }

        @Override
        public CompletableFuture<Result> open(Request outer) {
            return new CompletableFuture<>();
        }
    }

    private record PretendedChannel(Configuration configuration) implements SecurePort {
        @Override
        public Connector open(InetSocketAddress address) {
            return new UDPConnector(address, configuration);
        }

        @Override
        public Optional<Channel> channelOf(EndpointContext source) {
            return Optional.of(new Channel(Protection.DTLS, DEVICE));
        }
    }

    /** No network is exempt from the limit on amplification. */
    Rig(Handler resource) throws IOException {
        this(resource, ACK_TIMEOUT);
    }

    Rig(Handler resource, Duration ackTimeout) throws IOException {
        Configuration configuration = Endpoints.configuration(
                new CoapSettings(Optional.empty(), 0, 0, Optional.empty(), false, 10, List.of(), ackTimeout));
        Service service = new Service(
                List.of(resource),
                (identity, peer, refusal) -> {},
                (peer, readsData) -> {},
                new NoTunnel(),
                Optional.empty(),
                Optional.empty());
        dispatcher = new Dispatcher(service, List.of(), configuration, Clock.systemUTC(), ticker);
        Endpoints endpoints = new Endpoints(configuration, dispatcher, service.tunnel());
        Site site = new Site("coap://localhost", "lo");
        plain = endpoints.open(ANY_PORT, Optional.empty(), bound -> site);
        secure = endpoints.openSecure(new PretendedChannel(configuration), ANY_PORT, bound -> site);
    }

    /** A confirmable request with a message ID and a token of its own. */
    Request request(Code method, String path) {
        Request request = new Request(method, CoAP.Type.CON);
        request.setMID(++messageId).setToken(Ints.toByteArray(messageId));
        request.getOptions().setUriPath(path);
        return request;
    }

    Client clientOf(CoapEndpoint endpoint) throws IOException {
        DatagramSocket socket = new DatagramSocket(ANY_PORT);
        sockets.add(socket);
        socket.connect(endpoint.getAddress());
        socket.setSoTimeout(PATIENCE_MILLIS);
        return new Client(socket);
    }

    /** It never sends again, and acknowledges only when it is told to. */
    record Client(DatagramSocket socket) {
        InetSocketAddress address() {
            return (InetSocketAddress) socket.getLocalSocketAddress();
        }

        void send(Message message) throws IOException {
            byte[] datagram = new UdpDataSerializer().getByteArray(message);
            socket.send(new DatagramPacket(datagram, datagram.length));
        }

        Message next() throws IOException {
            DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
            socket.receive(packet);
            return new UdpDataParser().parseMessage(Arrays.copyOf(packet.getData(), packet.getLength()));
        }

        void answer(Message message, CoAP.Type type) throws IOException {
            send(new EmptyMessage(type).setMID(message.getMID()).setToken(Token.EMPTY));
        }

        Response nextAfterAnsweringPings() throws IOException {
            Message message = next();
            while (message instanceof EmptyMessage) {
                answer(message, CoAP.Type.RST);
                message = next();
            }
            return (Response) message;
        }

        Response exchange(Request request) throws IOException {
            send(request);
            return nextAfterAnsweringPings();
        }
    }

    @Override
    public void close() {
        sockets.forEach(DatagramSocket::close);
        plain.destroy();
        secure.destroy();
        dispatcher.background().close();
        dispatcher.protocol().shutdownNow();
    }
}
