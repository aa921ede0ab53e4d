package dev.roost.app.sensor;

import dev.roost.app.client.GatewayAddress;
import dev.roost.app.client.Notices;
import org.eclipse.californium.core.coap.MessageObserverAdapter;

/** Notes that a request had to be sent again, and says so long before CoAP itself gives up. */
final class Retransmissions extends MessageObserverAdapter {
    private final GatewayAddress gateway;
    private final Notices notices;
    private volatile boolean happened;

    Retransmissions(GatewayAddress gateway, Notices notices) {
        this.gateway = gateway;
        this.notices = notices;
    }

    @Override
    public void onRetransmission() {
        happened = true;
        onDtlsRetransmission(0);
    }

    @Override
    public void onDtlsRetransmission(int flight) {
        notices.say("Still trying: no answer from " + gateway);
    }

    boolean happened() {
        return happened;
    }
}
