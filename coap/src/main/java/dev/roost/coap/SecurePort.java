package dev.roost.coap;

import org.eclipse.californium.elements.EndpointContext;
import dev.roost.verifier.internal.Channel;
import java.util.Optional;
import java.net.InetSocketAddress;
import org.eclipse.californium.elements.Connector;

/** A channel that has a port of its own, on each of the gateway's addresses. */
public interface SecurePort {
    Connector open(InetSocketAddress address);

    /** Whom the handshake has authenticated. */
    Optional<Channel> channelOf(EndpointContext source);
}
