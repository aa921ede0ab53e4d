package dev.roost.coap;

import dev.roost.verifier.internal.Channel;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.californium.elements.EndpointContext;

/**
 * One socket, as the dispatcher needs to know it.
 *
 * @param wire empty where a forged source address gets no answer anyway
 * @param channels whom the socket has authenticated as the source of a request
 */
record Entrance(
        Site site,
        Optional<Reach.Wire> wire,
        Function<EndpointContext, Optional<Channel>> channels,
        BoundedDeduplicator deduplicator) {}
