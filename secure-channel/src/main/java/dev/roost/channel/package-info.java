/** The gateway's own keys. */
@NullMarked
package dev.roost.channel;

import org.jspecify.annotations.NullMarked;
