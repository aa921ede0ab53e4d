package dev.roost.radio.handshake;

import dev.roost.radio.frame.SecurityLevel;

/** What a negotiation has chosen. The hash is always SHA-256. */
public record Suite(Exchange exchange, SecurityLevel level) {}
