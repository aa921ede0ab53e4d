package dev.roost.coap;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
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
    private static final int WAITING_READS = 2048;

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
    private final ProtocolExecutor protocol = new ProtocolExecutor();
    private final Uploads uploads = new Uploads();
    private final Downloads downloads = new Downloads();
    private final Triage triage = new Triage();
    private final Reach reach;
    private final Observations observations;
    private final ThreadPoolExecutor background;

    /** Answers to a group wait for a random moment, so their rate bounds how many wait. */
    private final RateLimiter multicastLimit = RateLimiter.create(100);

    private final RateLimiter logLimit = RateLimiter.create(0.1);

    Dispatcher(
            List<Resource> resources,
            RefusalListener refusals,
            List<Network> exempt,
            Configuration configuration,
            Clock clock) {
        reach = new Reach(exempt, protocol);
        this.resources = List.copyOf(resources);
        this.refusals = refusals;
        observations = new Observations(configuration, protocol, reach, clock);
        int threads = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
        background = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(WAITING_READS),
                new ThreadFactoryBuilder()
                        .setNameFormat("roost-read-%d")
                        .setDaemon(true)
                        .build());
    }

    MessageDeliverer delivererAt(Site site, Reach.Wire wire) {
        return new MessageDeliverer() {
            @Override
            public void deliverRequest(Exchange exchange) {
                dispatch(exchange, site, wire);
            }

            @Override
            public void deliverResponse(Exchange exchange, Response response) {
                exchange.getRequest().setResponse(response);
            }
        };
    }

    private void dispatch(Exchange exchange, Site site, Reach.Wire wire) {
        Request request = exchange.getRequest();
        Resource resource = find(request);
        boolean isRequest =
                request.getType() == CoAP.Type.NON || (request.getType() == CoAP.Type.CON && !request.isMulticast());
        if (!isRequest || (request.isMulticast() && !(resource.answersMulticast() && multicastLimit.tryAcquire()))) {
            return;
        }
        Call call = new Call(this, exchange, resource, site);
        call.echo().ifPresent(echo -> reach.echoed(call.peer(), echo));
        if (isRead(request) && request.isObserve() && !reach.isKnownToReceive(call.peer())) {
            reach.afterProof(
                    call.peer(),
                    wire,
                    () -> exchange.execute(() -> serve(call, request, resource)),
                    echo -> call.respond(Answer.challenging(echo)));
        } else {
            serve(call, request, resource);
        }
    }

    private void serve(Call call, Request request, Resource resource) {
        Triage.Ticket ticket = null;
        try {
            if (!isRead(request)) {
                ticket = triage.admit(call.peer(), request.getBytes().length);
                call.setTicket(ticket);
            }
            if (request.getOptions().hasProxyUri() || request.getOptions().hasProxyScheme()) {
                call.respond(Answer.error(
                        ResponseCode.PROXY_NOT_SUPPORTED, "not-a-proxy", "send the request to its own server"));
            } else if (!resumeDownload(call, request) && uploads.complete(call, request)) {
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
        Optional<Answer> block = downloads.resume(request);
        if (block.isEmpty() && isRead(request)) {
            return false;
        }
        call.send(block.orElseGet(() -> Answer.error(
                ResponseCode.REQUEST_ENTITY_INCOMPLETE, "incomplete", "that answer is gone; send the request again")));
        return true;
    }

    boolean mustRemember(Request request) {
        return request.getOptions().hasBlock1()
                || (!isRead(request) && !find(request).toleratesDuplicates());
    }

    private static boolean isRead(Request request) {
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

    ThreadPoolExecutor background() {
        return background;
    }
}
