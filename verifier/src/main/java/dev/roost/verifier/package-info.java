/** Checks a sensor's signed reading: its signature, its sequence number and its SenML. This package is Roost's only public Java API; start at {@link dev.roost.verifier.Verifier}. */
@NullMarked
package dev.roost.verifier;

import org.jspecify.annotations.NullMarked;
