/** The links as a transport for Californium. */
@NullMarked
package dev.roost.radio.coap;

import org.jspecify.annotations.NullMarked;
