package dev.roost.coap;

import dev.roost.verifier.internal.Channel;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.eclipse.californium.elements.Connector;
import org.eclipse.californium.elements.EndpointContext;

/** A channel that has a port of its own, on each of the gateway's addresses. */
public interface SecurePort {
    Connector open(InetSocketAddress address);

    /** Whom the handshake has authenticated. */
    Optional<Channel> channelOf(EndpointContext source);
}
