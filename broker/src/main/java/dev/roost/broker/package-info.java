/** Sensors' readings: judging them, storing them, and their history. */
@NullMarked
package dev.roost.broker;

import org.jspecify.annotations.NullMarked;
