package dev.roost.directory.plain;

/**
 * Who sent an unsigned request.
 *
 * @param origin its address and port as a URI
 * @param link the network interface on which the request came
 */
public record Sender(String origin, String link) {}
