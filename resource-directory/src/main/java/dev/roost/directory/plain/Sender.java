package dev.roost.directory.plain;

import dev.roost.verifier.Identity;
import java.util.Optional;

/**
 * Who sent an unsigned request.
 *
 * @param origin its address and port as a URI
 * @param link the network interface on which the request came
 * @param peer who is at the other end of its channel, if it came over one
 */
public record Sender(String origin, String link, Optional<Identity> peer) {}
