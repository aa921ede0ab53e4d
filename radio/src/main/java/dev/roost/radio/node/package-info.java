/** A node's end of a link, for simulations. */
@NullMarked
package dev.roost.radio.node;

import org.jspecify.annotations.NullMarked;
