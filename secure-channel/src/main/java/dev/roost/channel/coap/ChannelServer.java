package dev.roost.channel.coap;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import dev.roost.channel.edhoc.ErrorMessage;
import dev.roost.channel.edhoc.Framing;
import dev.roost.channel.edhoc.Responder;
import dev.roost.channel.edhoc.Session;
import dev.roost.channel.oscore.ContextKeys;
import dev.roost.channel.oscore.Contexts;
import dev.roost.channel.oscore.OscoreOption;
import dev.roost.channel.oscore.ServerContext;
import dev.roost.verifier.DeviceKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.OptionRegistry;

/**
 * A gateway's end of EDHOC and OSCORE. No method waits, and no future fails.
 *
 * <p>The caller must answer a retransmitted request from its memory of duplicates: here it would be a replay.
 */
public final class ChannelServer {
    private final Responder responder;
    private final Contexts contexts;
    private final OscoreServer oscore;
    private final Executor workers;
    private final Admission admission;

    /** Has the last word on a key that a handshake has proven. */
    public interface Admission {
        /** Fails with a refusal unless the peer is admitted. */
        CompletableFuture<?> enter(DeviceKey proven, InetSocketAddress from);
    }

    /** The workers do the handshakes' arithmetic. Their queue must have a bound; what they reject gets 5.03. */
    public ChannelServer(
            Responder responder,
            Contexts contexts,
            Admission admission,
            OptionRegistry innerOptions,
            Executor workers) {
        this.admission = admission;
        this.responder = responder;
        this.contexts = contexts;
        this.workers = workers;
        oscore = new OscoreServer(contexts, innerOptions);
    }

    /** Takes the payload of a POST to /.well-known/edhoc. Message_4 is sent once the context is on disk. */
    public CompletableFuture<Outcome> handshake(byte[] payload, InetSocketAddress from) {
        InetAddress source = from.getAddress();
        return onWorker(() -> {
                    Framing.Posted posted = Framing.parse(payload);
                    if (posted instanceof Framing.Next next) {
                        Session session = responder.finish(next.responderId(), next.message(), source);
                        return establish(session, from).thenApply(context -> session.message4());
                    }
                    return completedFuture(
                            responder.begin(((Framing.First) posted).message1(), source, contexts::isLive));
                })
                .handle((message, thrown) -> {
                    if (thrown == null) {
                        Response response = new Response(ResponseCode.CHANGED);
                        response.setPayload(message).getOptions().setContentFormat(ChannelOptions.EDHOC_FORMAT);
                        return new Outcome.Answered(response);
                    }
                    ChannelFailure failure = Errors.of(thrown);
                    // An error is not answered with an error.
                    return new Outcome.Refused(
                            failure.fault() == Fault.PEER_ERROR
                                    ? new Response(ResponseCode.CHANGED)
                                    : Errors.edhoc(failure, ErrorMessage.of(failure)),
                            failure);
                });
    }

    /** Whether a request is for {@link #open}. */
    public static boolean isProtected(Request request) {
        return request.getOptions().hasOscore() || request.getOptions().getOtherOption(ChannelOptions.EDHOC) != null;
    }

    /** Takes an OSCORE request or a combined one. For a context in memory the future is complete on return. */
    public CompletableFuture<Outcome> open(Request outer) {
        if (!outer.getOptions().hasOption(ChannelOptions.EDHOC)) {
            return oscore.open(outer);
        }
        try {
            return openCombined(outer);
        } catch (ChannelFailure e) {
            return completedFuture(refuseCombined(e));
        }
    }

    private CompletableFuture<Outcome> openCombined(Request outer) throws ChannelFailure {
        OscoreOption option = Layers.sealed(outer).option();
        ConnectionId id = option.requestKid();
        Framing.Combined combined = Framing.parseCombined(outer.getPayload());
        ContextKeys.Sealed sealed = new ContextKeys.Sealed(option, combined.ciphertext());
        if (!responder.awaits(id)) {
            // A client that missed the answer sends message_3 again with its next request.
            return oscore.open(outer, sealed)
                    .thenApply(outcome -> outcome instanceof Outcome.Refused refused
                                    && refused.failure().fault() == Fault.UNKNOWN_CONTEXT
                            ? refuseCombined(
                                    new ChannelFailure(Fault.UNKNOWN_HANDSHAKE, "no handshake waits under this C_R"))
                            : outcome);
        }
        InetSocketAddress from = outer.getSourceContext().getPeerAddress();
        return onWorker(() -> establish(responder.finish(id, combined.message3(), from.getAddress()), from))
                .thenCompose(context -> oscore.open(outer, sealed))
                .exceptionally(thrown -> refuseCombined(Errors.of(thrown)));
    }

    private CompletableFuture<ServerContext> establish(Session session, InetSocketAddress from) throws ChannelFailure {
        DeviceKey peer = session.peer()
                .deviceKey()
                .orElseThrow(() -> new ChannelFailure(Fault.NOT_ADMITTED, "an X25519 key has no identity"));
        return admission
                .enter(peer, from)
                .thenComposeAsync(admitted -> contexts.establish(peer.identity(), session.oscore()), workers)
                .exceptionallyCompose(thrown ->
                        CompletableFuture.failedFuture(Errors.of(thrown).inNameOf(peer.identity())));
    }

    private static Outcome refuseCombined(ChannelFailure failure) {
        return new Outcome.Refused(Errors.edhoc(failure, ErrorMessage.unspecified(failure)), failure);
    }

    private interface Step<T> {
        CompletableFuture<T> run() throws ChannelFailure;
    }

    private <T> CompletableFuture<T> onWorker(Step<T> step) {
        return completedFuture(step)
                .thenComposeAsync(
                        queued -> {
                            try {
                                return queued.run();
                            } catch (ChannelFailure e) {
                                return CompletableFuture.<T>failedFuture(e);
                            }
                        },
                        workers);
    }
}
