/** The gateway's end of the links: its socket, and who may use it. */
@NullMarked
package dev.roost.radio.link;

import org.jspecify.annotations.NullMarked;
