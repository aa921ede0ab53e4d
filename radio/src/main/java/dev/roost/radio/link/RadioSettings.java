package dev.roost.radio.link;

import dev.roost.radio.frame.SecurityLevel;
import java.net.InetSocketAddress;

/** Where the radio listens, and the least protection that it accepts. */
public record RadioSettings(InetSocketAddress address, int pan, SecurityLevel minimum) {}
