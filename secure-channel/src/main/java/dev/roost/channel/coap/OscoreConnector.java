package dev.roost.channel.coap;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.edhoc.Session;
import dev.roost.channel.oscore.SenderNumbers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.MessageFormatException;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.eclipse.californium.elements.EndpointContext;
import org.eclipse.californium.elements.MessageCallback;
import org.eclipse.californium.elements.RawData;
import org.eclipse.californium.elements.RawDataChannel;
import org.eclipse.californium.elements.UDPConnector;
import org.eclipse.californium.elements.config.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A client's socket that protects every request and lets only authentic responses in. It lies below Californium, so
 * each block is protected by itself. The context is in memory, and is made whenever a request finds none.
 */
public final class OscoreConnector extends UDPConnector {
    private static final int NUMBER_BLOCK = 1 << 16;
    private static final int OPEN_EXCHANGES = 65_536;

    /** Far longer than an observer waits before it subscribes again. */
    private static final Duration EXCHANGE_LIFETIME = Duration.ofMinutes(10);

    private final UdpDataParser parser = new UdpDataParser();
    private final UdpDataSerializer serializer = new UdpDataSerializer();
    private final InetSocketAddress gateway;
    private final Handshake handshake;
    private final ExecutorService sender = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setNameFormat("roost-oscore")
            .setDaemon(true)
            .build());
    private final Cache<Token, Sent> exchanges = CacheBuilder.newBuilder()
            .maximumSize(OPEN_EXCHANGES)
            .expireAfterAccess(EXCHANGE_LIFETIME)
            .build();

    private volatile @Nullable OscoreClient client;
    private volatile @Nullable IOException lastFailure;

    /** Runs EDHOC to its end. */
    public interface Handshake {
        Session run(Runnable onRetransmission) throws IOException, InterruptedException;
    }

    private record Sent(RawData inner, byte[] outer, ClientExchange exchange) {}

    public OscoreConnector(
            InetSocketAddress local, Configuration configuration, InetSocketAddress gateway, Handshake handshake) {
        super(local, configuration);
        this.gateway = gateway;
        this.handshake = handshake;
    }

    @Override
    public void send(RawData data) {
        if (!(parser.parseMessage(data.getBytes()) instanceof Request request)) {
            super.send(data);
            return;
        }
        IOException earlier = lastFailure;
        sender.execute(() -> {
            IOException failure = lastFailure;
            // All that waited for one handshake share its failure, so that the queue cannot outgrow its callers.
            if (failure != null && !failure.equals(earlier)) {
                data.onError(failure);
            } else {
                protectAndSend(request, data);
            }
        });
    }

    private void protectAndSend(Request request, RawData data) {
        try {
            Sent sent = exchanges.getIfPresent(request.getToken());
            // A retransmission must be the same bytes, or the gateway would take it for a new request.
            if (sent == null || !Arrays.equals(sent.inner.getBytes(), data.getBytes())) {
                ClientExchange exchange = connect(data).protect(request);
                sent = new Sent(data, serializer.getByteArray(exchange.outer()), exchange);
                exchanges.put(request.getToken(), sent);
            }
            super.send(RawData.outbound(sent.outer, data.getEndpointContext(), new Progress(data), false));
        } catch (IOException e) {
            lastFailure = e;
            data.onError(e);
        } catch (ChannelFailure e) {
            client = null;
            data.onError(e);
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private OscoreClient connect(RawData waiting) throws IOException, InterruptedException {
        OscoreClient current = client;
        if (current == null) {
            // Californium has no other word for a handshake's retransmission.
            Session session = handshake.run(() -> waiting.onDtlsRetransmission(0));
            AtomicLong reserved = new AtomicLong(NUMBER_BLOCK);
            current = new OscoreClient(
                    session.oscore(),
                    new SenderNumbers(0, NUMBER_BLOCK, count -> completedFuture(reserved.getAndAdd(count))));
            client = current;
        }
        return current;
    }

    @Override
    public void setRawDataReceiver(RawDataChannel receiver) {
        super.setRawDataReceiver(data -> {
            Message message;
            try {
                message = parser.parseMessage(data.getBytes());
            } catch (MessageFormatException notCoap) {
                return;
            }
            if (!gateway.equals(data.getInetSocketAddress())) {
                return;
            }
            if (message instanceof EmptyMessage) {
                receiver.receiveData(data);
            } else if (message instanceof Response response) {
                open(response, data, receiver);
            }
        });
    }

    private void open(Response outer, RawData data, RawDataChannel receiver) {
        Sent sent = exchanges.getIfPresent(outer.getToken());
        if (sent == null) {
            return;
        }
        try {
            Response inner = sent.exchange.open(outer);
            if (!inner.isNotification()) {
                exchanges.asMap().remove(outer.getToken(), sent);
            }
            receiver.receiveData(RawData.inbound(
                    serializer.getByteArray(inner),
                    data.getEndpointContext(),
                    false,
                    data.getReceiveNanoTimestamp(),
                    data.getConnectorAddress()));
        } catch (ChannelFailure failure) {
            // An unprotected answer may be forged, so it is never the gateway's word, only a cause to try again.
            if (!outer.getOptions().hasOscore() && exchanges.asMap().remove(outer.getToken(), sent)) {
                if (failure.fault() == Fault.UNKNOWN_CONTEXT) {
                    client = null;
                }
                sent.inner.onError(failure);
            }
        }
    }

    @Override
    public void destroy() {
        super.destroy();
        sender.shutdownNow();
    }

    /** Reports the outer datagram's progress as that of the inner one. */
    private record Progress(RawData inner) implements MessageCallback {
        @Override
        public void onConnecting() {}

        @Override
        public void onDtlsRetransmission(int flight) {}

        @Override
        public void onContextEstablished(EndpointContext context) {
            inner.onContextEstablished(context);
        }

        @Override
        public void onSent() {
            inner.onSent();
        }

        @Override
        public void onError(Throwable error) {
            inner.onError(error);
        }
    }
}
