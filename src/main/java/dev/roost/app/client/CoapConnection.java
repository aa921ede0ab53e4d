package dev.roost.app.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.app.cli.CommandFailure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.MessageObserverAdapter;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.elements.AddressEndpointContext;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.UdpConfig;

/** A UDP socket of our own, from which requests go to one gateway and nowhere else. */
public final class CoapConnection implements AutoCloseable {
    /** RFC 7252's wait before the first retransmission. */
    public static final Duration ACK_TIMEOUT = Duration.ofSeconds(2);

    /** Fewer than RFC 7252's four, because every caller goes on trying at a pace of its own. */
    private static final int RETRANSMISSIONS = 3;

    /** Room for a lookup of 64 links that each carry the largest pk-other. */
    private static final int MAX_BODY_BYTES = 1024 * 1024;

    private static final Duration LONGEST_EXCHANGE = Duration.ofSeconds(90);

    private final GatewayAddress address;
    private final InetSocketAddress peer;
    private final CoapEndpoint endpoint;

    public CoapConnection(GatewayAddress address, Duration ackTimeout) {
        this.address = address;
        peer = address.resolve();
        // Californium's standard configuration would write a file into the working folder.
        Configuration configuration = new Configuration(CoapConfig.DEFINITIONS, UdpConfig.DEFINITIONS)
                .set(CoapConfig.ACK_TIMEOUT, ackTimeout.toMillis(), TimeUnit.MILLISECONDS)
                .set(CoapConfig.MAX_RETRANSMIT, RETRANSMISSIONS)
                .set(CoapConfig.MAX_RESOURCE_BODY_SIZE, MAX_BODY_BYTES)
                .set(CoapConfig.PREFERRED_BLOCK_SIZE, 1024)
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
                .setInetSocketAddress(
                        peer.getAddress().isLoopbackAddress()
                                ? new InetSocketAddress(peer.getAddress(), 0)
                                : new InetSocketAddress(0))
                .build();
        try {
            endpoint.start();
        } catch (IOException e) {
            endpoint.destroy();
            throw new CommandFailure("cannot open a UDP socket: " + e.getMessage(), e);
        }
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
                reply.complete(new Reply.Silence("cannot send to " + address + ": " + error.getMessage()));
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
                    return outcome;
                });
    }

    /** Sends a request and waits for its end, at most for the limit. */
    public Reply exchange(Request request, Duration limit) throws InterruptedException {
        try {
            return send(request, limit).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends a GET, and sends it again with Echo if the gateway wants proof that this address receives. */
    public CompletableFuture<Reply> read(Request request) {
        return send(request, LONGEST_EXCHANGE).thenCompose(reply -> {
            if (!(reply instanceof Reply.Answer answer) || answer.echo().isEmpty()) {
                return completedFuture(reply);
            }
            Request again = request(Code.GET, "", List.of());
            again.setOptions(request.getOptions());
            again.getOptions().addOption(answer.echo().get());
            if (request.isObserve()) {
                again.setToken(request.getToken());
            }
            return send(again, LONGEST_EXCHANGE);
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
