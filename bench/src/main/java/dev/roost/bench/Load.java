package dev.roost.bench;

import com.google.common.base.Splitter;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Ints;
import dev.roost.verifier.internal.ContentFormat;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.DoubleStream;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;

/** Sends confirmable requests from many ports. It never retransmits. */
final class Load implements AutoCloseable {
    private static final int PORTS = 64;
    private static final int IN_FLIGHT = 512;
    private static final int PATIENCE_MILLIS = 30_000;
    private static final int SOCKET_BYTES = 1 << 20;

    /** RFC 7252's ACK_TIMEOUT: a later answer is too late for the first try. */
    private static final long FIRST_TRY_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Selector selector = Selector.open();
    private final List<DatagramChannel> channels = new ArrayList<>();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(2048);
    private final UdpDataParser parser = new UdpDataParser();
    private int inFlight = IN_FLIGHT;
    private long sent;

    /**
     * How requests fared that were sent at a fixed rate.
     *
     * @param millis for each accepted one, the time from when it was due until its answer
     */
    record Tally(int offered, int overloaded, double seconds, double[] millis) {
        double acceptedShare() {
            return (double) millis.length / offered;
        }

        double acceptedRate() {
            return millis.length / seconds;
        }

        double percentile(int index) {
            return Quantiles.percentiles().index(index).compute(millis);
        }
    }

    Load(InetSocketAddress server) throws IOException {
        this(server, PORTS, port -> server.getAddress());
    }

    Load(InetSocketAddress server, int ports, IntFunction<InetAddress> source) throws IOException {
        for (int i = 0; i < ports; i++) {
            DatagramChannel channel = DatagramChannel.open()
                    .setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BYTES)
                    .bind(new InetSocketAddress(source.apply(i), 0))
                    .connect(server);
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            channels.add(channel);
        }
    }

    /** A datagram whose token is its place in the list that it will be sent in. A Content-Format of -1 is none. */
    static byte[] request(int index, Code method, String path, String query, int contentFormat, byte[] payload) {
        Request request = message(index, method, path);
        request.getOptions().setUriQuery(query).setContentFormat(contentFormat);
        request.setPayload(payload);
        return new UdpDataSerializer().getByteArray(request);
    }

    /** Asks for the signed originals. */
    static byte[] observe(int index, String path, String query) {
        Request request = message(index, Code.GET, path).setObserve();
        request.getOptions().setUriQuery(query).setAccept(ContentFormat.COSE_SIGN1);
        return new UdpDataSerializer().getByteArray(request);
    }

    static Request message(int index, Code method, String path) {
        Request request = new Request(method, CoAP.Type.CON);
        request.setMID(0);
        request.setToken(Ints.toByteArray(index));
        Splitter.on('/').splitToStream(path).skip(1).forEach(request.getOptions()::addUriPath);
        return request;
    }

    /** Sets how many requests of a {@link #run} may wait for their answers. */
    void limitInFlight(int requests) {
        inFlight = requests;
    }

    /** Sends them in order, as fast as they are answered. A lost or refused request ends the run. */
    void run(List<byte[]> datagrams) throws IOException {
        run(datagrams, (answer, index) -> {});
    }

    /** The same, and hands over each answer with its place. */
    void run(List<byte[]> datagrams, ObjIntConsumer<Response> answers) throws IOException {
        int next = 0;
        int answered = 0;
        while (answered < datagrams.size()) {
            while (next < datagrams.size() && next - answered < inFlight) {
                send(datagrams.get(next++));
            }
            answered += expect(answers);
        }
    }

    /** Sends one, and returns its answer, whatever that is. */
    Response ask(byte[] datagram) throws IOException {
        List<Response> answers = new ArrayList<>();
        send(datagram);
        while (answers.isEmpty()) {
            awaitDatagram();
            receive((answer, index) -> answers.add(answer));
        }
        return answers.get(0);
    }

    private void awaitDatagram() throws IOException {
        if (selector.select(PATIENCE_MILLIS) == 0) {
            throw new IOException("an answer did not come");
        }
    }

    /** Waits for successes, and returns how many came. */
    int expect(ObjIntConsumer<Response> answers) throws IOException {
        awaitDatagram();
        return receive((answer, index) -> {
            if (!answer.isSuccess()) {
                throw new IllegalStateException("a request was refused: " + answer);
            }
            answers.accept(answer, index);
        });
    }

    /** Sends them at so many a second, whatever comes back. */
    Tally pace(List<byte[]> datagrams, double rate) throws IOException {
        DoubleStream.Builder millis = DoubleStream.builder();
        AtomicInteger overloaded = new AtomicInteger();
        long start = System.nanoTime();
        IntToLongFunction due = index -> start + (long) (index * 1e9 / rate);
        int next = 0;
        int answered = 0;
        while (answered < datagrams.size() && System.nanoTime() - due.applyAsLong(datagrams.size()) < FIRST_TRY_NANOS) {
            for (int burst = 0;
                    burst < IN_FLIGHT && next < datagrams.size() && System.nanoTime() - due.applyAsLong(next) >= 0;
                    burst++) {
                send(datagrams.get(next++));
            }
            selector.select(1);
            answered += receive((answer, index) -> {
                long waited = System.nanoTime() - due.applyAsLong(index);
                if (answer.isSuccess() && waited < FIRST_TRY_NANOS) {
                    millis.add(waited / 1e6);
                } else if (answer.getCode() == ResponseCode.SERVICE_UNAVAILABLE
                        && answer.getOptions().hasMaxAge()) {
                    overloaded.incrementAndGet();
                }
            });
        }
        return new Tally(
                datagrams.size(),
                overloaded.get(),
                datagrams.size() / rate,
                millis.build().toArray());
    }

    /** Sends these again and again at so many a second, and never reads an answer. */
    void flood(List<byte[]> datagrams, double rate, Duration time) throws IOException {
        long start = System.nanoTime();
        for (long next = 0; next < rate * time.toSeconds(); next++) {
            while (System.nanoTime() - start < next * 1e9 / rate) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
            send(datagrams.get((int) (next % datagrams.size())));
        }
    }

    private void send(byte[] datagram) throws IOException {
        ByteBuffer numbered = ByteBuffer.wrap(datagram).putShort(2, (short) (sent / channels.size()));
        channels.get((int) (sent++ % channels.size())).write(numbered);
    }

    private int receive(ObjIntConsumer<Response> answers) throws IOException {
        int count = 0;
        for (SelectionKey key : selector.selectedKeys()) {
            DatagramChannel channel = (DatagramChannel) key.channel();
            while (channel.read(buffer.clear()) > 0) {
                byte[] datagram = new byte[buffer.flip().remaining()];
                buffer.get(datagram);
                Message message = parser.parseMessage(datagram);
                if (message.isConfirmable()) {
                    channel.write(ByteBuffer.wrap(new byte[] {0x60, 0, datagram[2], datagram[3]}));
                }
                if (message instanceof Response response) {
                    answers.accept(response, Ints.fromByteArray(response.getTokenBytes()));
                    count++;
                }
            }
        }
        selector.selectedKeys().clear();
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
