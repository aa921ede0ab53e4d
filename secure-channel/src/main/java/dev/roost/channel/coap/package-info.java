/** EDHOC and OSCORE on Californium's messages. The caller owns the sockets. */
@NullMarked
package dev.roost.channel.coap;

import org.jspecify.annotations.NullMarked;
