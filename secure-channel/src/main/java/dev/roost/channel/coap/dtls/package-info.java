/** DTLS 1.2 by Scandium, with peers known by their identities. */
@NullMarked
package dev.roost.channel.coap.dtls;

import org.jspecify.annotations.NullMarked;
