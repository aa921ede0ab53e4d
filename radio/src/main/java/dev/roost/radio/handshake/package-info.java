/** Both roles of the negotiation that makes a link key. No input or output. */
@NullMarked
package dev.roost.radio.handshake;

import org.jspecify.annotations.NullMarked;
