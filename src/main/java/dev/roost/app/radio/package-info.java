/** The radio's flags and wiring, and {@code roost radio}. */
@NullMarked
package dev.roost.app.radio;

import org.jspecify.annotations.NullMarked;
