/** Removes old readings, and those of deleted devices. */
@NullMarked
package dev.roost.broker.retention;

import org.jspecify.annotations.NullMarked;
