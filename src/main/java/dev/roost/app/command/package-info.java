/** {@code roost command}: commands for actuators. */
@NullMarked
package dev.roost.app.command;

import org.jspecify.annotations.NullMarked;
