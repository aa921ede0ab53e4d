package dev.roost.app.testing;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;

/** One UDP socket that sends exactly what it is told, and never retransmits. */
public final class RawClient implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration QUIET = Duration.ofMillis(300);
    private static final int BLOCK_SZX = 5;

    private final DatagramSocket socket;
    private final ArrayDeque<Reply> unclaimed = new ArrayDeque<>();
    private int messageId = ThreadLocalRandom.current().nextInt(30_000);
    private boolean acknowledging = true;

    public RawClient(int port) {
        this(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    public RawClient(InetSocketAddress gateway) {
        try {
            socket = new DatagramSocket(new InetSocketAddress(gateway.getAddress(), 0));
            socket.connect(gateway);
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int localPort() {
        return socket.getLocalPort();
    }

    /** From now on, confirmable messages get no acknowledgment, and pings no Reset. */
    public void stopAcknowledging() {
        acknowledging = false;
    }

    /** A confirmable request; a Content-Format of -1 is none. */
    public Request message(Code method, String target, int contentFormat, byte[] payload) {
        Request request = new Request(method, CoAP.Type.CON);
        request.setMID(++messageId & 0xffff);
        request.setToken(Ints.toByteArray(messageId));
        List<String> parts = Splitter.on('?').limit(2).splitToList(target);
        Splitter.on('/').splitToStream(parts.get(0)).skip(1).forEach(request.getOptions()::addUriPath);
        if (parts.size() > 1) {
            Splitter.on('&').omitEmptyStrings().split(parts.get(1)).forEach(request.getOptions()::addUriQuery);
        }
        request.getOptions().setContentFormat(contentFormat);

        request.setPayload(payload);
        return request;
    }

    public Request message(Code method, String target) {
        return message(method, target, -1, new byte[0]);
    }

    public Reply get(String target) {
        return request(message(Code.GET, target));
    }

    public Reply get(String target, int accept) {
        Request request = message(Code.GET, target);
        request.getOptions().setAccept(accept);
        return request(request);
    }

    public Reply observe(String target) {
        return request(message(Code.GET, target).setObserve());
    }

    public Reply request(Code method, String target) {
        return request(message(method, target));
    }

    public Reply request(Code method, String target, int contentFormat, byte[] payload) {
        return request(message(method, target, contentFormat, payload));
    }

    /** A whole request, block-wise in both directions where needed. */
    public Reply request(Request whole) {
        byte[] body = whole.getPayload();
        Reply reply = body.length <= 1024 ? exchange(whole) : upload(whole, body);
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.writeBytes(reply.payload());
        for (BlockOption block = reply.options().getBlock2(); block != null && block.isM(); ) {
            Request next = follow(whole);
            next.getOptions().setBlock2(block.getSzx(), false, block.getNum() + 1);
            Reply part = exchange(next);
            joined.writeBytes(part.payload());
            block = part.options().getBlock2();
        }
        if (joined.size() > 0) {
            reply.message().setPayload(joined.toByteArray());
        }
        return reply;
    }

    private Reply upload(Request whole, byte[] body) {
        for (int number = 0; ; number++) {
            Reply reply = exchange(block(whole, body, number));
            if (!reply.code().equals("2.31")) {
                return reply;
            }
        }
    }

    /** One 512-byte block of an upload. */
    public Request block(Request whole, byte[] body, int number) {
        int size = BlockOption.szx2Size(BLOCK_SZX);
        int end = Math.min(body.length, (number + 1) * size);
        Request block = follow(whole);
        block.getOptions().setBlock1(BLOCK_SZX, end < body.length, number);
        block.setPayload(Arrays.copyOfRange(body, number * size, end));
        return block;
    }

    private Request follow(Request first) {
        Request next = message(first.getCode(), "/");
        next.setOptions(first.getOptions());
        next.getOptions().removeObserve();
        return next;
    }

    /** Sends one datagram and waits for its answer. Other messages are kept for {@link #next}. */
    public Reply exchange(Request request) {
        send(request);
        while (true) {
            Reply reply = read(PATIENCE).orElseThrow(() -> new AssertionError("no answer to " + request));
            Message message = reply.message();
            boolean reset = message.getType() == CoAP.Type.RST && message.getMID() == request.getMID();
            if (reset || (message instanceof Response && message.getToken().equals(request.getToken()))) {
                return reply;
            }
            unclaimed.add(reply);
        }
    }

    public void send(Message message) {
        send(new UdpDataSerializer().getByteArray(message));
    }

    public void send(byte[] datagram) {
        try {
            socket.send(new DatagramPacket(datagram, datagram.length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The next message that no exchange has claimed, such as a notification. */
    public Reply next() {
        return poll(PATIENCE).orElseThrow(() -> new AssertionError("nothing came"));
    }

    public Optional<Reply> poll(Duration timeout) {
        return unclaimed.isEmpty() ? read(timeout) : Optional.of(unclaimed.remove());
    }

    /** Everything that comes until the socket has been quiet for a while. */
    public List<Reply> drain() {
        List<Reply> replies = new ArrayList<>();
        for (Optional<Reply> reply = poll(QUIET); reply.isPresent(); reply = poll(QUIET)) {
            replies.add(reply.get());
        }
        return replies;
    }

    public void reset(Reply reply) {
        sendEmpty(CoAP.Type.RST, reply.message());
    }

    private void sendEmpty(CoAP.Type type, Message about) {
        EmptyMessage empty = new EmptyMessage(type);
        empty.setMID(about.getMID());
        empty.setToken(Token.EMPTY);
        send(empty);
    }

    private Optional<Reply> read(Duration timeout) {
        DatagramPacket packet = new DatagramPacket(new byte[4096], 4096);
        try {
            socket.setSoTimeout((int) timeout.toMillis());
            socket.receive(packet);
        } catch (SocketTimeoutException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Message message = new UdpDataParser().parseMessage(Arrays.copyOf(packet.getData(), packet.getLength()));
        if (message.isConfirmable() && message instanceof EmptyMessage && acknowledging) {
            sendEmpty(CoAP.Type.RST, message);
            return read(timeout);
        }
        if (message.isConfirmable() && message instanceof Response && acknowledging) {
            sendEmpty(CoAP.Type.ACK, message);
        }
        return Optional.of(new Reply(message));
    }

    @Override
    public void close() {
        socket.close();
    }
}
