package dev.roost.channel.coap;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.edhoc.ErrorMessage;
import dev.roost.channel.oscore.ContextKeys;
import dev.roost.channel.oscore.OscoreOption;
import dev.roost.coap.MessageParser;
import dev.roost.verifier.internal.Quote;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.MessageFormatException;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.network.serialization.UdpDataParser;

/** One protected request, and the check of its response or notifications (RFC 8613, sections 7.4.1 and 8.4). */
public final class ClientExchange {
    private static final UdpDataParser PARSER = new MessageParser(StandardOptionRegistry.STANDARD_OPTIONS);

    private final ContextKeys keys;
    private final OscoreOption option;
    private final Request outer;
    private final boolean observes;
    private final Runnable onResponse;

    /** A response without a Partial IV counts as -1, the oldest. */
    private long newest = -2;

    private boolean finished;

    ClientExchange(ContextKeys keys, long number, Request inner, Runnable onResponse) {
        this.keys = keys;
        this.onResponse = onResponse;
        ContextKeys.Sealed sealed = keys.sealRequest(number, Layers.plaintext(inner));
        option = sealed.option();
        outer = Layers.outer(inner, sealed);
        observes = inner.isObserve();
    }

    /** What to send. */
    public Request outer() {
        return outer;
    }

    /**
     * The inner response. A failure leaves the exchange as it was. {@link Fault#UNKNOWN_CONTEXT} suggests a new
     * handshake, but like every unprotected error it may be forged.
     */
    public synchronized Response open(Response response) throws ChannelFailure {
        if (!response.getOptions().hasOscore()) {
            throw unprotected(response);
        }
        ContextKeys.Sealed sealed = Layers.sealed(response);
        long number = sealed.option().number();
        if (finished || number <= newest) {
            throw new ChannelFailure(Fault.REPLAY, "a newer response has been accepted");
        }
        Response inner;
        try {
            inner = Layers.inner(
                    response,
                    keys.openResponse(option, sealed),
                    code -> new Response(ResponseCode.valueOf(code)),
                    PARSER);
        } catch (MessageFormatException e) {
            throw new ChannelFailure(Fault.MALFORMED, "the protected response is not CoAP");
        }
        if (!inner.getOptions().hasObserve()) {
            finished = true;
        } else if (observes) {
            inner.getOptions().setObserve((int) (Math.max(number, 0) & 0xff_ffff));
        } else {
            throw new ChannelFailure(Fault.MALFORMED, "a notification answers a request that did not observe");
        }
        newest = number;
        onResponse.run();
        return inner;
    }

    static ChannelFailure unprotected(Response response) throws ChannelFailure {
        if (response.getCode() == ResponseCode.SERVICE_UNAVAILABLE) {
            return new ChannelFailure(Fault.OVERLOADED, "the gateway asks to try again later");
        }
        if (response.getOptions().isContentFormat(ChannelOptions.EDHOC_FORMAT)) {
            return ErrorMessage.read(response.getPayload());
        }
        return new ChannelFailure(
                response.getCode() == ResponseCode.UNAUTHORIZED ? Fault.UNKNOWN_CONTEXT : Fault.PEER_ERROR,
                "the gateway answered an unprotected " + response.getCode() + " "
                        + Quote.of(response.getPayloadString()));
    }
}
