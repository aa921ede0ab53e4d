package dev.roost.coap;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.RateLimiter;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.network.Exchange;
import org.eclipse.californium.core.server.MessageDeliverer;
import org.eclipse.californium.elements.config.Configuration;

/** Takes each request from Californium to the resource that serves its path. */
final class Dispatcher {
    private static final Resource NOTHING = new Resource() {
        @Override
        public boolean serves(List<String> path) {
            return true;
        }

        @Override
        public void handle(Call call) throws Refusal {
            throw new Refusal(Reason.UNKNOWN_TOPIC, "nothing is at this path; /.well-known/core lists what there is");
        }

        @Override
        public boolean toleratesDuplicates() {
            return true;
        }
    };

    private final List<Resource> resources;
    private final RefusalListener refusals;
    private final Gate gate;
    private final Tunnel tunnel;
    private final Optional<Turnstile> turnstile;
    private final ProtocolExecutor protocol = new ProtocolExecutor();
    private final Uploads uploads = new Uploads();
    private final Downloads downloads = new Downloads();
    private final Triage triage;
    private final FloodFilter floodFilter;
    private final Reach reach;
    private final Observations observations;
    private final Background background;

    /** Answers to a group wait for a random moment, so their rate bounds how many wait. */
    private final RateLimiter multicastLimit = RateLimiter.create(100);

    private final RateLimiter logLimit = RateLimiter.create(0.1);

    Dispatcher(Service service, List<Network> exempt, Configuration configuration, Clock clock, Ticker ticker) {
        triage = new Triage(ticker);
        reach = new Reach(exempt, protocol, ticker);
        resources = List.copyOf(service.resources());
        refusals = service.refusals();
        gate = service.gate();
        tunnel = service.tunnel();
        floodFilter = new FloodFilter(triage, tunnel, refusals);
        turnstile = service.catchUp().map(catchUp -> new Turnstile(catchUp, protocol));
        observations = new Observations(configuration, protocol, reach, clock);
        background = new Background(Math.max(2, Runtime.getRuntime().availableProcessors() / 2), ticker);
    }

    MessageDeliverer delivererAt(Supplier<Entrance> entrance) {
        return new MessageDeliverer() {
            @Override
            public void deliverRequest(Exchange exchange) {
                receive(exchange, entrance.get());
            }

            @Override
            public void deliverResponse(Exchange exchange, Response response) {
                exchange.getRequest().setResponse(response);
            }
        };
    }

    private void receive(Exchange exchange, Entrance entrance) {
        Request request = exchange.getRequest();
        if (request.getType() != CoAP.Type.NON && (request.getType() != CoAP.Type.CON || request.isMulticast())) {
            return;
        }
        boolean tunnelled = !request.isMulticast() && tunnel.carries(request);
        Runnable next =
                tunnelled ? () -> open(exchange, entrance) : () -> dispatch(callOf(exchange, entrance), entrance);
        // Catching up also tells whether another gateway has taken a tunnel over.
        if (turnstile.isPresent() && (tunnelled || !isRead(request))) {
            turnstile
                    .get()
                    .hold(exchange, next, failure -> callOf(exchange, entrance).fail(failure));
        } else {
            next.run();
        }
    }

    private Call callOf(Exchange exchange, Entrance entrance) {
        Request request = exchange.getRequest();
        return new Call(
                this,
                exchange,
                request,
                find(request),
                entrance,
                entrance.channels().apply(request.getSourceContext()),
                Optional.empty());
    }

    private void open(Exchange exchange, Entrance entrance) {
        Call outer = callOf(exchange, entrance);
        outer.echo().ifPresent(echo -> reach.echoed(outer.peer(), echo));
        var unused = tunnel.open(exchange.getRequest())
                .thenAccept(result -> protocol.runHere(() -> exchange.execute(() -> {
                    if (result instanceof Tunnel.Opened opened) {
                        dispatch(
                                new Call(
                                        this,
                                        exchange,
                                        opened.inner(),
                                        find(opened.inner()),
                                        entrance,
                                        Optional.of(opened.channel()),
                                        Optional.of(opened.protect())),
                                entrance);
                    } else if (result instanceof Tunnel.TurnedDown turnedDown) {
                        refusals.refused(turnedDown.claimed().orElse(null), outer.peer(), turnedDown.refusal());
                        outer.transmit(turnedDown.response());
                        // A challenge is authentic, and its copy must get the same answer.
                        if (turnedDown.refusal().reason() != Reason.CHALLENGE) {
                            entrance.deduplicator().forget(exchange);
                        }
                    }
                })));
    }

    private void dispatch(Call call, Entrance entrance) {
        Request request = call.request();
        Resource resource = call.resource();
        if (request.isMulticast() && !(resource.answersMulticast() && multicastLimit.tryAcquire())) {
            return;
        }
        call.echo().ifPresent(echo -> reach.echoed(call.peer(), echo));
        boolean needsProof = (isRead(request) && request.isObserve()) || resource.needsProvenAddress();
        if (needsProof && entrance.wire().isPresent() && !reach.isKnownToReceive(call.peer())) {
            reach.afterProof(
                    call.peer(),
                    entrance.wire().get(),
                    () -> call.exchange().execute(() -> serve(call, request, resource)),
                    echo -> call.respond(Answer.challenging(echo)));
        } else {
            serve(call, request, resource);
        }
    }

    private void serve(Call call, Request request, Resource resource) {
        Triage.Ticket ticket = null;
        try {
            gate.check(call.peerIdentity(), call.readsData());
            if (!isRead(request) && call.channel().isEmpty()) {
                ticket = triage.admit(call.peer(), request.getBytes().length);
                call.setTicket(ticket);
            }
            if (request.getOptions().hasProxyUri() || request.getOptions().hasProxyScheme()) {
                call.respond(Answer.error(
                        ResponseCode.PROXY_NOT_SUPPORTED, "not-a-proxy", "send the request to its own server"));
            } else if (resource.equals(NOTHING)
                    || (!resumeDownload(call, request) && uploads.complete(call, request))) {
                if (isRead(request) && request.getOptions().hasObserve() && !Downloads.isFollowUp(request)) {
                    // Also for a renewal, so that it does not count against a limit twice.
                    observations.cancel(call.exchange());
                }
                resource.handle(call);
            }
        } catch (Refusal | RuntimeException e) {
            call.fail(e);
        }
        if (ticket != null) {
            ticket.handedOn();
        }
    }

    private boolean resumeDownload(Call call, Request request) {
        if (!Downloads.isFollowUp(request)) {
            return false;
        }
        Optional<Answer> block = downloads.resume(request, call.channel());
        if (block.isEmpty() && isRead(request)) {
            return false;
        }
        call.send(block.orElseGet(() -> Answer.error(
                ResponseCode.REQUEST_ENTITY_INCOMPLETE, "incomplete", "that answer is gone; send the request again")));
        return true;
    }

    boolean mustRemember(Request request) {
        return tunnel.carries(request)
                || (!isRead(request)
                        && (request.getOptions().hasBlock1() || !find(request).toleratesDuplicates()));
    }

    static boolean isRead(Request request) {
        return request.getCode() == Code.GET || request.getCode() == Code.FETCH;
    }

    private Resource find(Request request) {
        List<String> path = request.getOptions().getUriPath();
        for (Resource resource : resources) {
            if (resource.serves(path)) {
                return resource;
            }
        }
        return NOTHING;
    }

    /** Keeps a fault that every request meets from filling the log. */
    boolean mayLog() {
        return logLimit.tryAcquire();
    }

    Gate gate() {
        return gate;
    }

    FloodFilter floodFilter() {
        return floodFilter;
    }

    Reach reach() {
        return reach;
    }

    RefusalListener refusals() {
        return refusals;
    }

    ProtocolExecutor protocol() {
        return protocol;
    }

    Downloads downloads() {
        return downloads;
    }

    Observations observations() {
        return observations;
    }

    Background background() {
        return background;
    }
}
