/** {@code roost history}: stored readings. */
@NullMarked
package dev.roost.app.history;

import org.jspecify.annotations.NullMarked;
