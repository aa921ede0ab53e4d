package dev.roost.app.sensor;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.GatewayAddress;
import dev.roost.app.client.Notices;
import dev.roost.app.client.Reply;
import dev.roost.verifier.Identity;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;

/** A sensor's way to its gateway, which a handover may change. It closes only the connections that it opened. */
final class Uplink implements AutoCloseable {
    private final CoapConnection given;
    private final EnvelopeKind envelope;
    private final Notices notices;
    private CoapConnection current;

    /** How the gateway judged a message, and whether a copy of it may have arrived before. */
    record Verdict(Reply reply, boolean sentBefore) {}

    Uplink(CoapConnection given, EnvelopeKind envelope, Notices notices) {
        this.given = given;
        this.envelope = envelope;
        this.notices = notices;
        current = given;
    }

    /** Max-Age 0 on a success is how a gateway says that commands wait. Without the option, Max-Age is 60. */
    static boolean announcesCommands(Reply.Answer success) {
        return success.maxAge().isZero();
    }

    GatewayAddress address() {
        return current.address();
    }

    /** One confirmable exchange, with CoAP's own retransmissions. */
    Verdict send(Code method, String path, List<String> query, byte[] message, Attempts attempts)
            throws InterruptedException {
        Request request = current.request(method, path, query);
        request.getOptions().setContentFormat(method == Code.PUT ? envelope.readingFormat() : envelope.contentFormat());
        request.setPayload(message);
        Retransmissions retransmissions = new Retransmissions(address(), notices);
        request.addMessageObserver(retransmissions);
        Reply reply = current.exchange(request, attempts.remaining());
        return new Verdict(reply, retransmissions.happened() || reply instanceof Reply.Silence);
    }

    /**
     * Sends the same bytes until the gateway has judged them. It knows a repeat, but not a message signed anew.
     *
     * @param doubt what to add on giving up, if a copy may have arrived
     */
    Verdict insist(Code method, String path, byte[] message, Attempts attempts, String doubt)
            throws InterruptedException {
        boolean unanswered = false;
        while (true) {
            Verdict verdict = send(method, path, List.of(), message, attempts);
            Reply reply = verdict.reply();
            unanswered |= verdict.sentBefore();
            if (reply instanceof Reply.Reset || (reply instanceof Reply.Answer answer && !Sensor.isPassing(answer))) {
                return new Verdict(reply, unanswered);
            }
            try {
                attempts.waitOut(reply);
            } catch (CommandFailure gaveUp) {
                throw unanswered ? new CommandFailure(gaveUp.getMessage() + "; " + doubt, gaveUp) : gaveUp;
            }
        }
    }

    void moveTo(GatewayAddress address, Identity gateway) {
        CoapConnection next = current.toSuccessor(address, gateway);
        close();
        current = next;
    }

    @Override
    public void close() {
        if (!current.equals(given)) {
            current.close();
        }
    }
}
