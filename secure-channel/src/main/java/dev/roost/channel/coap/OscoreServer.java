package dev.roost.channel.coap;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.oscore.ContextKeys;
import dev.roost.channel.oscore.Contexts;
import dev.roost.channel.oscore.ServerContext;
import dev.roost.coap.MessageParser;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.CoAPMessageFormatException;
import org.eclipse.californium.core.coap.MessageFormatException;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.OptionRegistry;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.network.serialization.UdpDataParser;

/** Opens protected requests (RFC 8613, section 8.2). */
public final class OscoreServer {
    private final Contexts contexts;
    private final UdpDataParser parser;

    /** A critical inner option that is not in the registry gets a protected 4.02. It must have Echo. */
    public OscoreServer(Contexts contexts, OptionRegistry innerOptions) {
        this.contexts = contexts;
        parser = new MessageParser(innerOptions);
    }

    /** The future never fails. For a context in memory it is complete on return, so requests keep their order. */
    public CompletableFuture<Outcome> open(Request outer) {
        try {
            return open(outer, Layers.sealed(outer));
        } catch (ChannelFailure e) {
            return completedFuture(refuse(e));
        }
    }

    CompletableFuture<Outcome> open(Request outer, ContextKeys.Sealed sealed) {
        try {
            return contexts.find(sealed)
                    .thenApply(context -> open(outer, sealed, context))
                    .exceptionally(thrown -> refuse(Errors.of(thrown)));
        } catch (ChannelFailure e) {
            return completedFuture(refuse(e));
        }
    }

    private Outcome open(Request outer, ContextKeys.Sealed sealed, ServerContext context) {
        Outcome outcome = judge(outer, sealed, context);
        return outcome instanceof Outcome.Refused refused
                ? new Outcome.Refused(refused.response(), refused.failure().inNameOf(context.peer()))
                : outcome;
    }

    private Outcome judge(Request outer, ContextKeys.Sealed sealed, ServerContext context) {
        try {
            ServerContext.Decrypted decrypted = context.decrypt(sealed);
            Request inner;
            try {
                inner = Layers.inner(outer, decrypted.plaintext(), code -> new Request(Code.valueOf(code)), parser);
            } catch (MessageFormatException e) {
                ResponseCode code = e instanceof CoAPMessageFormatException coap && coap.getErrorCode() != null
                        ? coap.getErrorCode()
                        : ResponseCode.BAD_REQUEST;
                return refuseInside(
                        decrypted,
                        new Response(code),
                        Fault.MALFORMED,
                        "the protected request is not CoAP that this gateway knows");
            }
            Optional<byte[]> challenge =
                    decrypted.accept(Optional.ofNullable(inner.getOptions().getOtherOption(StandardOptionRegistry.ECHO))
                            .map(Option::getValue));
            if (challenge.isEmpty()) {
                return new Outcome.Opened(inner, context, decrypted);
            }
            Response response = new Response(ResponseCode.UNAUTHORIZED);
            response.getOptions().addOption(StandardOptionRegistry.ECHO.create(challenge.get()));
            return refuseInside(decrypted, response, Fault.CHALLENGE, "the replay window is not known yet");
        } catch (ChannelFailure e) {
            return refuse(e);
        }
    }

    private static Outcome refuseInside(
            ServerContext.Decrypted decrypted, Response response, Fault fault, String explanation)
            throws ChannelFailure {
        return new Outcome.Refused(
                Layers.outer(response, decrypted.seal(Layers.plaintext(response), true)),
                new ChannelFailure(fault, explanation));
    }

    static Outcome refuse(ChannelFailure failure) {
        return new Outcome.Refused(Errors.oscore(failure), failure);
    }
}
