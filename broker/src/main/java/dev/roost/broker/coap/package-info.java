/** The broker's CoAP resources and their subscribers. */
@NullMarked
package dev.roost.broker.coap;

import org.jspecify.annotations.NullMarked;
