package dev.roost.coap;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.MessageObserverAdapter;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.network.Endpoint;
import org.eclipse.californium.elements.EndpointContext;
import org.jspecify.annotations.Nullable;

/** A GET to a peer, block after block, that ends within a limit on size and on time. */
final class PeerFetch {
    private static final int TIMEOUT_SECONDS = 30;
    private static final int MAX_BLOCKS = 1024;

    private final CompletableFuture<Answer> result = new CompletableFuture<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final Endpoint endpoint;
    private final EndpointContext peer;
    private final String path;
    private final int accept;
    private final int limit;
    private volatile @Nullable Request current;
    private byte[] etag = new byte[0];

    PeerFetch(Endpoint endpoint, EndpointContext peer, String path, int accept, int limit) {
        this.endpoint = endpoint;
        this.peer = peer;
        this.path = path;
        this.accept = accept;
        this.limit = limit;
    }

    CompletableFuture<Answer> start() {
        ask(null);
        return result.completeOnTimeout(noAnswer(), TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .whenComplete((answer, failure) -> {
                    Request request = current;
                    if (request != null && request.getResponse() == null) {
                        request.cancel();
                    }
                });
    }

    private void ask(@Nullable BlockOption block) {
        Request request = Request.newGet();
        request.setDestinationContext(peer);
        request.getOptions().setUriPath(path).setAccept(accept).setBlock2(block);
        request.addMessageObserver(new MessageObserverAdapter() {
            @Override
            public void onResponse(Response response) {
                take(response);
            }

            @Override
            protected void failed() {
                result.complete(noAnswer());
            }
        });
        current = request;
        endpoint.sendRequest(request);
    }

    private synchronized void take(Response response) {
        OptionSet options = response.getOptions();
        BlockOption block = options.getBlock2();
        byte[] tag =
                options.getETagCount() == 0 ? new byte[0] : options.getETags().get(0);
        if (!response.isSuccess()) {
            result.complete(Answer.of(response.getCode()));
        } else if ((block == null ? 0 : block.getOffset()) != body.size()
                || (body.size() > 0 && !Arrays.equals(tag, etag))) {
            result.complete(Answer.of(ResponseCode.REQUEST_ENTITY_INCOMPLETE));
        } else if (body.size() + response.getPayloadSize() > limit || (block != null && block.getNum() >= MAX_BLOCKS)) {
            result.completeExceptionally(new Refusal(
                    Reason.TOO_LARGE, path + " has more than " + limit + " bytes or " + MAX_BLOCKS + " blocks"));
        } else {
            etag = tag;
            body.writeBytes(response.getPayload());
            if (block != null && block.isM() && !result.isDone()) {
                ask(new BlockOption(block.getSzx(), false, block.getNum() + 1));
            } else {
                result.complete(Answer.of(response.getCode(), options.getContentFormat(), body.toByteArray()));
            }
        }
    }

    private static Answer noAnswer() {
        return Answer.of(ResponseCode.GATEWAY_TIMEOUT);
    }
}
