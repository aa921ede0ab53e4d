package dev.roost.bench;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;

/** Sends confirmable requests from many ports. It never retransmits: a lost or refused request ends the run. */
final class Load implements AutoCloseable {
    private static final int PORTS = 64;
    private static final int PATIENCE_MILLIS = 30_000;

    private final Selector selector = Selector.open();
    private final List<DatagramChannel> channels = new ArrayList<>();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(2048);
    private final UdpDataParser parser = new UdpDataParser();
    private int sent;

    Load(InetSocketAddress server) throws IOException {
        for (int i = 0; i < PORTS; i++) {
            DatagramChannel channel = DatagramChannel.open().connect(server);
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            channels.add(channel);
        }
    }

    /** A datagram whose token is its place in the list that it will be sent in. A Content-Format of -1 is none. */
    static byte[] request(int index, Code method, String path, String query, int contentFormat, byte[] payload) {
        Request request = new Request(method, CoAP.Type.CON);
        request.setMID(0);
        request.setToken(Ints.toByteArray(index));
        Splitter.on('/').splitToStream(path).skip(1).forEach(request.getOptions()::addUriPath);
        request.getOptions().setUriQuery(query).setContentFormat(contentFormat);
        request.setPayload(payload);
        return new UdpDataSerializer().getByteArray(request);
    }

    /** Sends them in order, with so many unanswered at a time, and hands over each answer with its place. */
    void run(List<byte[]> datagrams, int inFlight, ObjIntConsumer<Response> answers) throws IOException {
        int next = 0;
        int answered = 0;
        while (answered < datagrams.size()) {
            while (next < datagrams.size() && next - answered < inFlight) {
                ByteBuffer datagram = ByteBuffer.wrap(datagrams.get(next++)).putShort(2, (short) (sent / PORTS));
                channels.get(sent++ % PORTS).write(datagram);
            }
            if (selector.select(PATIENCE_MILLIS) == 0) {
                throw new IOException((next - answered) + " requests got no answer");
            }
            for (SelectionKey key : selector.selectedKeys()) {
                answered += receive((DatagramChannel) key.channel(), answers);
            }
            selector.selectedKeys().clear();
        }
    }

    private int receive(DatagramChannel channel, ObjIntConsumer<Response> answers) throws IOException {
        int count = 0;
        while (channel.read(buffer.clear()) > 0) {
            byte[] datagram = new byte[buffer.flip().remaining()];
            buffer.get(datagram);
            Message message = parser.parseMessage(datagram);
            if (message.isConfirmable()) {
                channel.write(ByteBuffer.wrap(new byte[] {0x60, 0, datagram[2], datagram[3]}));
            }
            if (message instanceof Response response && response.isSuccess()) {
                answers.accept(response, Ints.fromByteArray(response.getTokenBytes()));
                count++;
            } else if (message instanceof Response || message.getType() == CoAP.Type.RST) {
                throw new IOException("a request was refused: " + message);
            }
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        for (DatagramChannel channel : channels) {
            channel.close();
        }
        selector.close();
    }
}
