package dev.roost.coap;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Channel;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Protection;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.MessageObserver;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.OptionNumberRegistry;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.network.Exchange;
import org.eclipse.californium.core.observe.ObserveRelation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One whole request, its blocks already joined, and the way to answer it. Any thread may answer. */
public final class Call {
    private static final Logger LOG = LoggerFactory.getLogger(Call.class);

    private final Dispatcher dispatcher;
    private final Exchange exchange;
    private final Request request;
    private final Resource resource;
    private final Entrance entrance;
    private final Optional<Channel> channel;
    private final Optional<UnaryOperator<Response>> tunnel;
    private byte[] payload;
    private volatile boolean repeat;
    private @Nullable Identity claimed;
    private Triage.@Nullable Ticket ticket;

    Call(
            Dispatcher dispatcher,
            Exchange exchange,
            Request request,
            Resource resource,
            Entrance entrance,
            Optional<Channel> channel,
            Optional<UnaryOperator<Response>> tunnel) {
        this.dispatcher = dispatcher;
        this.exchange = exchange;
        this.request = request;
        this.channel = channel;
        this.tunnel = tunnel;
        this.resource = resource;
        this.entrance = entrance;
        this.payload = request.getPayload();
    }

    /** Work that ends in an answer or a refusal. */
    public interface Task {
        Answer run() throws Refusal;
    }

    /** Work that sends its own answers. */
    public interface Job {
        void run() throws Refusal;
    }

    public Code method() {
        return request.getCode();
    }

    public List<String> path() {
        return request.getOptions().getUriPath();
    }

    public List<String> query() {
        return request.getOptions().getUriQuery();
    }

    public byte[] payload() {
        return payload;
    }

    /** The Content-Format, or {@link ContentFormat#NONE}. */
    public int contentFormat() {
        return request.getOptions().getContentFormat();
    }

    /** The Accept option, or {@link ContentFormat#NONE}. */
    public int accept() {
        return request.getOptions().getAccept();
    }

    public boolean accepts(int contentFormat) {
        return accept() == ContentFormat.NONE || accept() == contentFormat;
    }

    public Optional<byte[]> echo() {
        return Optional.ofNullable(request.getOptions().getOtherOption(StandardOptionRegistry.ECHO))
                .map(Option::getValue);
    }

    public InetSocketAddress peer() {
        return request.getSourceContext().getPeerAddress();
    }

    /** The sender's address as the start of a URI, in the scheme that it used. */
    public String peerOrigin() {
        boolean secure =
                channel.filter(used -> used.protection() == Protection.DTLS).isPresent();
        return Site.originOf(secure ? CoAP.COAP_SECURE_URI_SCHEME : CoAP.COAP_URI_SCHEME, peer());
    }

    public Optional<Channel> channel() {
        return channel;
    }

    /** Who is at the other end of the channel, if the request came over one. */
    public Optional<Identity> peerIdentity() {
        return channel.map(Channel::peer);
    }

    /** True in a channel, and for a write whose sender's last one was a device's and accepted. Ask before answering. */
    public boolean isTrusted() {
        return channel.isPresent() || (ticket != null && ticket.isTrusted());
    }

    /** Where the request reached the gateway. */
    public Site site() {
        return entrance.site();
    }

    public boolean isMulticast() {
        return request.isMulticast();
    }

    /** The path and query as a signature covers them. */
    public String signedTarget() throws Refusal {
        requireSignable();
        return "/" + String.join("/", path()) + (query().isEmpty() ? "" : "?" + String.join("&", query()));
    }

    /** Refuses options that would make two targets look alike. */
    public void requireSignable() throws Refusal {
        for (String segment : path()) {
            if (segment.indexOf('/') >= 0 || segment.indexOf('?') >= 0) {
                throw new Refusal(Reason.MALFORMED, "a path option of a signed request cannot hold / or ?");
            }
        }
        for (String parameter : query()) {
            if (parameter.indexOf('&') >= 0) {
                throw new Refusal(Reason.MALFORMED, "a query option of a signed request cannot hold &");
            }
        }
    }

    /** Says which device the message claims to be from. Call this before the work goes to another thread. */
    public void inNameOf(Identity identity) {
        claimed = identity;
    }

    /** Says that the message was accepted before. Anyone can send a copy, so it earns its sender no trust. */
    public void markAsRepeat() {
        repeat = true;
    }

    /** Reports a refusal, and returns the answer to send for it. */
    public Answer refusing(Refusal refusal) {
        dispatcher.refusals().refused(peerIdentity().orElse(claimed), peer(), refusal);
        return Answer.refusing(refusal, bodyLimit());
    }

    public void respond(Answer answer) {
        Answer block = fit(answer);
        dispatcher.protocol().runHere(() -> send(block));
    }

    public void respondWhen(CompletableFuture<Answer> answer) {
        respondWhen(answer, Function.identity());
    }

    /** Unlike a further stage, this wraps no refusal in an exception whose stack trace costs more than the answer. */
    public <T> void respondWhen(CompletableFuture<T> outcome, Function<T, Answer> wording) {
        var unused = outcome.handle((result, failure) -> {
            if (failure != null) {
                fail(failure);
                return false;
            }
            Answer answer;
            try {
                answer = wording.apply(result);
            } catch (RuntimeException e) {
                fail(e);
                return false;
            }
            respond(answer);
            return true;
        });
    }

    /** For work that may wait or take long, such as a query. */
    public void respondLater(Task task) {
        inBackground(() -> respond(task.run()), this::respond);
    }

    /** Runs a job off the receiving thread. If it fails, finds no room or waits too long, its refusal goes to the sink. */
    public void inBackground(Job job, Consumer<Answer> refusals) {
        dispatcher.background().run(job, failure -> refusals.accept(refusing(refusalFor(failure))));
    }

    /**
     * Starts an observation if the request asks for one and there is room; all answers then go through it. Call this
     * only from {@link Resource#handle}.
     */
    public Optional<Observation> observe() {
        BlockOption block = request.getOptions().getBlock2();
        if (!request.isObserve() || isMulticast() || (block != null && block.getNum() > 0)) {
            return Optional.empty();
        }
        return dispatcher.observations().start(this);
    }

    /** Sends a GET back to where this request came from, after acknowledging it. The caller bounds how many run. */
    public CompletableFuture<Answer> fetchFromPeer(String path, int accept, int limit) {
        if (isTunnelled()) {
            return failedFuture(
                    new Refusal(Reason.MALFORMED, "the gateway sends no requests over OSCORE; POST the links to /rd"));
        }
        // The peer decides how long this takes, so it must not keep a place that others wait for.
        settleTicket(Triage.Outcome.OTHER);
        exchange.sendAccept();
        return new PeerFetch(exchange.getEndpoint(), request.getSourceContext(), path, accept, limit).start();
    }

    void fail(Throwable failure) {
        Refusal refusal = refusalFor(failure);
        Answer answer = refusing(refusal);
        if (refusal.reason() != Reason.OUT_OF_WINDOW) {
            respond(answer);
            return;
        }
        settle(answer);
        if (request.isConfirmable()) {
            dispatcher.protocol().runHere(exchange::sendReject);
        }
    }

    private void settle(Answer answer) {
        // A copy can be refused afresh, unless the blocks before it are gone or a channel would take it for a replay.
        if (!answer.isSuccess() && channel.isEmpty() && payload.length == request.getPayloadSize()) {
            entrance.deduplicator().forget(exchange);
        }
        if (answer.code().isClientError() || repeat) {
            settleTicket(Triage.Outcome.REFUSED);
        } else {
            settleTicket(answer.isSuccess() && claimed != null ? Triage.Outcome.DEVICE_ACCEPTED : Triage.Outcome.OTHER);
        }
    }

    private void settleTicket(Triage.Outcome outcome) {
        Triage.Ticket held = ticket;
        ticket = null;
        if (held != null) {
            held.settle(outcome);
        }
    }

    /** Whatever went wrong inside, the request was not carried out, and the sender should try again. */
    private Refusal refusalFor(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof Refusal refusal) {
            return refusal;
        }
        if (dispatcher.mayLog()) {
            LOG.error(
                    "A request failed: {} at {}",
                    cause,
                    Arrays.stream(cause.getStackTrace()).limit(4).toList());
        }
        return new Refusal(Reason.OVERLOADED, "the gateway cannot store or read now");
    }

    /** The block of the answer that this request asks for. */
    Answer fit(Answer answer) {
        Answer block = dispatcher.downloads().slice(request, channel, answer);
        BlockOption upload = request.getOptions().getBlock1();
        return upload != null && answer.isSuccess() ? block.with(upload.toOption(OptionNumberRegistry.BLOCK1)) : block;
    }

    void send(Answer block) {
        settle(block);
        if (isWanted(block)) {
            transmit(block.toResponse());
        } else {
            exchange.sendAccept();
        }
    }

    void transmit(Response response) {
        transmit(response, null);
    }

    /** The observer hears what becomes of the message on the wire, which in a tunnel is not the one given. */
    void transmit(Response response, @Nullable MessageObserver observer) {
        Response outer = tunnel.map(protect -> protect.apply(response)).orElse(response);
        if (observer != null) {
            outer.addMessageObserver(observer);
        }
        ObserveRelation relation = exchange.getRelation();
        if (relation != null && isTunnelled() && !outer.isNotification()) {
            if (relation.isEstablished()) {
                // Reopens the exchange, which Californium does only for a relation that goes on.
                exchange.retransmitResponse();
            }
            // Outside, even an error is a 2.04, which Californium would turn into a notification.
            relation.onSend(outer);
        }
        outer.setDestinationContext(request.getSourceContext());
        exchange.getEndpoint().sendResponse(exchange, outer);
    }

    private boolean isWanted(Answer answer) {
        if (request.getOptions().hasNoResponse()) {
            return !request.getOptions().getNoResponse().suppress(answer.code());
        }
        if (isMulticast()) {
            return answer.isSuccess() && answer.payload().length > 0;
        }
        return request.isConfirmable() || !resource.isQuiet();
    }

    int bodyLimit() {
        return resource.bodyLimit(this);
    }

    void setTicket(Triage.Ticket admission) {
        ticket = admission;
    }

    void setPayload(byte[] body) {
        payload = body;
    }

    boolean readsData() {
        return Dispatcher.isRead(request) && !resource.isPublic();
    }

    /** True if the answers go through {@link Reach}. */
    boolean isOnPlainPort() {
        return entrance.wire().isPresent();
    }

    boolean isTunnelled() {
        return tunnel.isPresent();
    }

    Request request() {
        return request;
    }

    Resource resource() {
        return resource;
    }

    Exchange exchange() {
        return exchange;
    }
}
