/** {@code roost serve}: puts the modules together, and runs them. */
@NullMarked
package dev.roost.app.serve;

import org.jspecify.annotations.NullMarked;
