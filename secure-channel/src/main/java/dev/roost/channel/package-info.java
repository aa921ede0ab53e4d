/** The gateway's own keys, and what the secure channels share. */
@NullMarked
package dev.roost.channel;

import org.jspecify.annotations.NullMarked;
