/** OSCORE's security contexts (RFC 8613) and how they outlive a process. */
@NullMarked
package dev.roost.channel.oscore;

import org.jspecify.annotations.NullMarked;
