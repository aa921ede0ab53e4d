package dev.roost.coap;

import com.google.common.base.Stopwatch;
import dev.roost.verifier.Identity;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.Exchange;
import org.eclipse.californium.core.observe.ObserveManager;
import org.eclipse.californium.core.observe.ObserveRelation;
import org.eclipse.californium.core.server.resources.ObservableResource;
import org.eclipse.californium.elements.config.Configuration;

/** The bounded table of everyone who observes. A client that finds it full gets a plain answer, as RFC 7641 says. */
final class Observations {
    /** An observation keeps its request, so one with outsized options is served as a plain GET. */
    private static final int LARGEST_REQUEST_BYTES = 1152;

    private static final int MOST_OPTIONS = 32;

    private final Set<Observation> live = ConcurrentHashMap.newKeySet();
    private final ObserveManager manager;
    private final ProtocolExecutor protocol;
    private final Reach reach;
    private final Clock clock;
    private final long startedAt = System.currentTimeMillis();
    private final Stopwatch running = Stopwatch.createStarted();

    Observations(Configuration configuration, ProtocolExecutor protocol, Reach reach, Clock clock) {
        this.reach = reach;
        this.manager = new ObserveManager(configuration);
        this.protocol = protocol;
        this.clock = clock;
    }

    Optional<Observation> start(Call call) {
        Request request = call.exchange().getRequest();
        if (request.getBytes().length > LARGEST_REQUEST_BYTES
                || !request.isObserve()
                || call.request().getOptions().asSortedList().size() > MOST_OPTIONS) {
            return Optional.empty();
        }
        Observation observation = new Observation(call, this);
        manager.addObserveRelation(call.exchange(), new Subject(observation));
        if (call.exchange().getRelation() == null) {
            return Optional.empty();
        }
        live.add(observation);
        // What comes through another port says nothing about who receives on the plain one.
        if (call.isOnPlainPort()) {
            reach.passNotifications(call.peer(), request.getToken());
        }
        return Optional.of(observation);
    }

    /** Ends the observation that has this request's address and token, if there is one. */
    void cancel(Exchange exchange) {
        manager.cancelObserveRelation(exchange);
    }

    void checkSilent() {
        long now = millis();
        live.forEach(observation -> observation.checkIfDue(now));
    }

    void review(Identity peer, Gate gate) {
        live.forEach(observation -> observation.review(peer, gate));
    }

    void sendsLast(Call call) {
        if (call.isOnPlainPort()) {
            reach.passLastNotification(call.peer(), call.exchange().getRequest().getToken());
        }
    }

    void wentUnanswered(Call call) {
        if (call.isOnPlainPort()) {
            reach.endProof(call.peer());
        }
    }

    void forget(Observation observation, Call call) {
        if (live.remove(observation) && call.isOnPlainPort()) {
            reach.stopPassingNotifications(
                    call.peer(), call.exchange().getRequest().getToken());
        }
    }

    int size() {
        return manager.getNumberOfObserverRelations();
    }

    long millis() {
        return clock.millis();
    }

    /** The time, but for any jump of the clock since the start. */
    long steadyMillis() {
        return startedAt + running.elapsed(TimeUnit.MILLISECONDS);
    }

    ProtocolExecutor protocol() {
        return protocol;
    }

    /** Californium wants a resource behind each relation. This one only reports the relation's end. */
    private record Subject(Observation observation) implements ObservableResource {
        @Override
        public void removeObserveRelation(ObserveRelation relation) {
            observation.end();
        }

        @Override
        public void addObserveRelation(ObserveRelation relation) {}

        @Override
        public String getURI() {
            return "";
        }

        @Override
        public CoAP.Type getObserveType() {
            return CoAP.Type.NON;
        }

        @Override
        public int getNotificationSequenceNumber() {
            return 0;
        }

        @Override
        public boolean isObservable() {
            return true;
        }

        @Override
        public int getObserverCount() {
            return 1;
        }
    }
}
