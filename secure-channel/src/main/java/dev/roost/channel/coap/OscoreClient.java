package dev.roost.channel.coap;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.edhoc.Framing;
import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.oscore.ContextKeys;
import dev.roost.channel.oscore.OscoreSecrets;
import dev.roost.channel.oscore.SenderNumbers;
import java.io.IOException;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.jspecify.annotations.Nullable;

/** A client's end of one context. Any thread may use it. */
public final class OscoreClient {
    private final ContextKeys keys;
    private final SenderNumbers numbers;

    /** Goes with each request until a response shows that the gateway has it. */
    private volatile byte @Nullable [] message3;

    /** A response, with the exchange that opens any notifications after it. */
    public record Answered(Response response, ClientExchange exchange) {}

    public OscoreClient(OscoreSecrets secrets, SenderNumbers numbers) {
        keys = new ContextKeys(secrets);
        this.numbers = numbers;
    }

    /** Finishes a handshake with the first request (RFC 9668). */
    public static OscoreClient combining(Initiator.Finished handshake, SenderNumbers numbers) {
        OscoreClient client = new OscoreClient(handshake.session().oscore(), numbers);
        client.message3 = handshake.message3();
        return client;
    }

    /** Takes a new number each time. To retransmit, send the same outer request again. */
    public ClientExchange protect(Request request) throws ChannelFailure {
        ClientExchange exchange = new ClientExchange(keys, numbers.next(), request, () -> message3 = null);
        byte[] pending = message3;
        if (pending != null) {
            Request outer = exchange.outer();
            outer.setPayload(new Framing.Combined(pending, outer.getPayload()).encode());
            outer.getOptions().addOption(ChannelOptions.EDHOC.create(new byte[0]));
        }
        return exchange;
    }

    /** Sends one message, and sends it again if the gateway challenges it with Echo. */
    public Answered send(Request request, Transport transport)
            throws ChannelFailure, IOException, InterruptedException {
        Answered first = sendOnce(request, transport);
        Option echo = first.response.getOptions().getOtherOption(StandardOptionRegistry.ECHO);
        if (echo == null || first.response.getCode() != ResponseCode.UNAUTHORIZED) {
            return first;
        }
        Request again = copyOf(request, request.getPayload());
        again.setToken(request.getToken());
        again.getOptions().clearOtherOption(StandardOptionRegistry.ECHO).addOption(echo);
        return sendOnce(again, transport);
    }

    private Answered sendOnce(Request request, Transport transport)
            throws ChannelFailure, IOException, InterruptedException {
        ClientExchange exchange = protect(request);
        return new Answered(exchange.open(transport.exchange(exchange.outer())), exchange);
    }

    static Request copyOf(Request request, byte[] payload) {
        Request copy = new Request(request.getCode(), request.getType());
        copy.setOptions(request.getOptions());
        if (payload.length > 0) {
            copy.setPayload(payload);
        }
        if (request.getDestinationContext() != null) {
            copy.setDestinationContext(request.getDestinationContext());
        }
        return copy;
    }
}
