/** {@code roost verify}: explains a saved envelope to someone who is writing firmware. */
@NullMarked
package dev.roost.app.verify;

import org.jspecify.annotations.NullMarked;
