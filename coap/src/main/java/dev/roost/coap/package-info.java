/** Californium, set up so that everything is bounded, arrival order holds, and answers follow the protocol. Other modules plug in a {@link dev.roost.coap.Resource}. */
@NullMarked
package dev.roost.coap;

import org.jspecify.annotations.NullMarked;
