/** Stored readings as JSON and CSV, and {@code roost history}. */
@NullMarked
package dev.roost.app.history;

import org.jspecify.annotations.NullMarked;
