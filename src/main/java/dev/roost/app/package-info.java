/** The {@code roost} program. */
@NullMarked
package dev.roost.app;

import org.jspecify.annotations.NullMarked;
