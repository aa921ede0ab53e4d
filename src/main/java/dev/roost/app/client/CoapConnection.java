package dev.roost.app.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Ints;
import dev.roost.app.cli.CommandFailure;
import dev.roost.channel.coap.OscoreConnector;
import dev.roost.channel.edhoc.Session;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.MessageObserver;
import org.eclipse.californium.core.coap.MessageObserverAdapter;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.elements.AddressEndpointContext;
import org.eclipse.californium.elements.Connector;
import org.eclipse.californium.elements.UDPConnector;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.UdpConfig;
import org.eclipse.californium.scandium.DTLSConnector;

/** A UDP socket of our own, from which requests go to one gateway and nowhere else. */
public final class CoapConnection implements AutoCloseable {
    /** RFC 7252's wait before the first retransmission. */
    public static final Duration ACK_TIMEOUT = Duration.ofSeconds(2);

    /** Fewer than RFC 7252's four, because every caller goes on trying at a pace of its own. */
    private static final int RETRANSMISSIONS = 3;

    /** Room for a lookup of 64 links that each carry the largest pk-other. */
    private static final int MAX_BODY_BYTES = 1024 * 1024;

    private static final int BLOCK_BYTES = 1024;
    private static final Duration LONGEST_EXCHANGE = Duration.ofSeconds(90);

    private final AtomicInteger uploads = new AtomicInteger();
    private final GatewayAddress address;
    private final InetSocketAddress peer;
    private final Duration ackTimeout;
    private final Optional<ChannelEnd> channel;
    private final CoapEndpoint endpoint;

    /** In the clear. */
    public CoapConnection(GatewayAddress address, Duration ackTimeout) {
        this(address, ackTimeout, Optional.empty());
    }

    /** A channel is DTLS at a coaps address, and OSCORE at any other. Its handshakes run when a request needs them. */
    public CoapConnection(GatewayAddress address, Duration ackTimeout, Optional<ChannelEnd> channel) {
        Preconditions.checkArgument(channel.isPresent() || !address.dtls(), "DTLS needs a key");
        this.address = address;
        this.ackTimeout = ackTimeout;
        this.channel = channel;
        peer = address.resolve();
        // Californium's standard configuration would write a file into the working folder.
        Configuration configuration = new Configuration(CoapConfig.DEFINITIONS, UdpConfig.DEFINITIONS)
                .set(CoapConfig.ACK_TIMEOUT, ackTimeout.toMillis(), TimeUnit.MILLISECONDS)
                .set(CoapConfig.MAX_RETRANSMIT, RETRANSMISSIONS)
                .set(CoapConfig.MAX_RESOURCE_BODY_SIZE, MAX_BODY_BYTES)
                .set(CoapConfig.PREFERRED_BLOCK_SIZE, BLOCK_BYTES)
                .set(CoapConfig.BLOCKWISE_ENTITY_TOO_LARGE_AUTO_FAILOVER, false)
                // It has no bound, and sequence numbers tell duplicates apart anyway.
                .set(CoapConfig.DEDUPLICATOR, CoapConfig.NO_DEDUPLICATOR)
                // The usual tracker allows 65,536 requests in 247 s, which a large file exceeds.
                .set(CoapConfig.MID_TRACKER, CoapConfig.TrackerMode.NULL)
                .set(CoapConfig.PROTOCOL_STAGE_THREAD_COUNT, 1)
                .set(UdpConfig.UDP_RECEIVER_THREAD_COUNT, 1)
                .set(UdpConfig.UDP_SENDER_THREAD_COUNT, 1);
        endpoint = new CoapEndpoint.Builder()
                .setConfiguration(configuration)
                .setConnector(connector(configuration))
                .build();
        try {
            endpoint.start();
        } catch (IOException e) {
            endpoint.destroy();
            throw new CommandFailure("cannot open a UDP socket: " + e.getMessage(), e);
        }
    }

    private Connector connector(Configuration configuration) {
        InetSocketAddress local = peer.getAddress().isLoopbackAddress()
                ? new InetSocketAddress(peer.getAddress(), 0)
                : new InetSocketAddress(0);
        if (channel.isEmpty()) {
            return new UDPConnector(local, configuration);
        }
        return address.dtls()
                ? channel.get().dtls(local)
                : new OscoreConnector(local, configuration, peer, this::runEdhoc);
    }

    /** From a socket of its own, since this one lets nothing out or in unprotected. */
    private Session runEdhoc(Runnable onRetransmission) throws IOException, InterruptedException {
        try (CoapConnection plain = new CoapConnection(address, ackTimeout)) {
            return channel.orElseThrow().edhoc(request -> {
                request.setDestinationContext(new AddressEndpointContext(peer));
                request.addMessageObserver(new MessageObserverAdapter() {
                    @Override
                    public void onRetransmission() {
                        onRetransmission.run();
                    }
                });
                if (plain.exchange(request, LONGEST_EXCHANGE) instanceof Reply.Answer answer) {
                    return answer.response();
                }
                throw new IOException("no answer to EDHOC");
            });
        } catch (CommandFailure e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** A connection of the same kind to another gateway. */
    public CoapConnection toSuccessor(GatewayAddress next, Identity gateway) {
        return new CoapConnection(next, ackTimeout, channel.map(end -> end.trusting(gateway)));
    }

    public GatewayAddress address() {
        return address;
    }

    /** A confirmable request. Path and query go into their options exactly as given. */
    public Request request(Code method, String path, List<String> query) {
        Request request = new Request(method, CoAP.Type.CON);
        request.setDestinationContext(new AddressEndpointContext(peer));
        request.getOptions().setUriPath(path);
        query.forEach(request.getOptions()::addUriQuery);
        return request;
    }

    /** The future always completes, and never with an exception. */
    private CompletableFuture<Reply> send(Request request, Duration limit) {
        Reply silence = new Reply.Silence("no answer from " + address);
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        request.addMessageObserver(new MessageObserverAdapter() {
            @Override
            public void onResponse(Response response) {
                reply.complete(new Reply.Answer(response));
            }

            @Override
            public void onReject() {
                reply.complete(new Reply.Reset());
            }

            @Override
            public void onSendError(Throwable error) {
                String cause = channel.map(end -> end.explain(error)).orElse(error.getMessage());
                reply.complete(new Reply.Silence("cannot send to " + address + ": " + cause));
            }

            @Override
            public void onCancel() {
                reply.complete(silence);
            }

            @Override
            protected void failed() {
                reply.complete(silence);
            }
        });
        endpoint.sendRequest(request);
        // Californium waits for ever for the response that an empty acknowledgement promised.
        return reply.completeOnTimeout(
                        silence, Math.min(limit.toMillis(), LONGEST_EXCHANGE.toMillis()), TimeUnit.MILLISECONDS)
                .thenApply(outcome -> {
                    if (outcome instanceof Reply.Silence) {
                        request.cancel();
                    }
                    // A gateway that has lost a DTLS session cannot say so.
                    if (outcome.equals(silence)
                            && endpoint.getConnector() instanceof DTLSConnector dtls
                            && dtls.isRunning()) {
                        dtls.forceResumeAllSessions();
                    }
                    return outcome;
                });
    }

    /** Sends a request and waits for its end, at most for the limit. */
    public Reply exchange(Request request, Duration limit) throws InterruptedException {
        if (channel.isPresent() && request.getPayloadSize() > BLOCK_BYTES) {
            // Keeps a held-back block of an earlier upload out of this one (RFC 9175, section 3).
            request.getOptions()
                    .addOption(StandardOptionRegistry.REQUEST_TAG.create(Ints.toByteArray(uploads.incrementAndGet())));
        }
        try {
            return (channel.isPresent() ? sendMeetingEcho(request, limit) : send(request, limit)).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends a GET, and sends it again with Echo if the gateway asks for that. */
    public CompletableFuture<Reply> read(Request request) {
        return sendMeetingEcho(request, LONGEST_EXCHANGE);
    }

    private CompletableFuture<Reply> sendMeetingEcho(Request request, Duration limit) {
        List<MessageObserver> observers = List.copyOf(request.getMessageObservers());
        return send(request, limit).thenCompose(reply -> {
            // A registration's challenge has a text, and is met in the signed query.
            if (!(reply instanceof Reply.Answer answer)
                    || answer.echo().isEmpty()
                    || (request.getCode() != Code.GET && answer.response().getPayloadSize() > 0)) {
                return completedFuture(reply);
            }
            Request again = request(request.getCode(), "", List.of());
            again.setOptions(request.getOptions()).setPayload(request.getPayload());
            again.getOptions().addOption(answer.echo().get());
            again.addMessageObservers(observers);
            if (request.isObserve()) {
                again.setToken(request.getToken());
            }
            return send(again, limit);
        });
    }

    /** The listener gets the path that was observed and each later response, on Californium's thread. */
    public void onNotification(BiConsumer<String, Reply.Answer> listener) {
        endpoint.addNotificationListener((request, response) ->
                listener.accept("/" + request.getOptions().getUriPathString(), new Reply.Answer(response)));
    }

    @Override
    public void close() {
        endpoint.destroy();
    }
}
