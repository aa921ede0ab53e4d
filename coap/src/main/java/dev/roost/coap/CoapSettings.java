package dev.roost.coap;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How to listen.
 *
 * @param bind one address; a wildcard or none stands for every address that the machine has or later gets
 * @param port 0 takes a free one
 * @param securePort the same for DTLS, if that is served
 * @param publicOrigin what lookups give as the gateway's address, in place of the one that the request reached
 * @param multicast whether to answer discovery on the groups of RFC 7252 and RFC 9176
 * @param exempt the networks that get answers of any size without showing that they receive
 * @param ackTimeout RFC 7252's ACK_TIMEOUT
 */
public record CoapSettings(
        Optional<InetAddress> bind,
        int port,
        int securePort,
        Optional<String> publicOrigin,
        boolean multicast,
        int maxObservers,
        List<Network> exempt,
        Duration ackTimeout) {}
