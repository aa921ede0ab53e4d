package dev.roost.coap;

import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.californium.core.coap.MessageObserverAdapter;

/** Keeps an observer on the plain port within {@link Reach} for as long as it acknowledges notifications. */
final class Acknowledgments extends MessageObserverAdapter {
    private final AtomicBoolean owed = new AtomicBoolean();
    private final Reach reach;
    private final InetSocketAddress peer;

    Acknowledgments(Reach reach, InetSocketAddress peer) {
        this.reach = reach;
        this.peer = peer;
    }

    /** Call this before a confirmable notification. A peer that stays silent is allowed pings only once. */
    void expect() {
        if (!owed.getAndSet(true)) {
            reach.allowPings(peer);
        }
    }

    @Override
    public void onAcknowledgement() {
        owed.set(false);
        reach.renew(peer);
    }
}
