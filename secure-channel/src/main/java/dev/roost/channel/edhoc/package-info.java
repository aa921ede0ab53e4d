/** EDHOC (RFC 9528), without I/O. */
@NullMarked
package dev.roost.channel.edhoc;

import org.jspecify.annotations.NullMarked;
