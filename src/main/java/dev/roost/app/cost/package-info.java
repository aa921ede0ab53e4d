/** {@code roost cost}: sizes from the real encoders, and a model of the energy that they take. */
@NullMarked
package dev.roost.app.cost;

import org.jspecify.annotations.NullMarked;
