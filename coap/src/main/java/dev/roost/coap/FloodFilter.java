package dev.roost.coap;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetSocketAddress;
import org.eclipse.californium.core.coap.Request;

/** Drops a flood at the socket. To refuse each datagram in words would take the time that honest senders need. */
final class FloodFilter {
    private static final String UNANSWERED = "too many messages from here were refused, and some get no answer";

    private final Triage triage;
    private final Tunnel tunnel;
    private final RefusalListener refusals;
    private final MessageParser parser;

    FloodFilter(Triage triage, Tunnel tunnel, RefusalListener refusals) {
        this.triage = triage;
        this.tunnel = tunnel;
        this.refusals = refusals;
        parser = new MessageParser(KnownOptions.with(tunnel));
    }

    boolean drops(byte[] datagram, InetSocketAddress peer) {
        if (!triage.isPastAnswering(peer) || isExempt(datagram)) {
            return false;
        }
        refusals.refused(null, peer, new Refusal(Reason.OVERLOADED, UNANSWERED));
        return true;
    }

    /** What triage never judges, so that forgeries from a client's address do not cost it these. */
    private boolean isExempt(byte[] datagram) {
        try {
            return !(parser.parseMessage(datagram) instanceof Request request)
                    || Dispatcher.isRead(request)
                    || tunnel.carries(request);
        } catch (RuntimeException junk) {
            return false;
        }
    }
}
