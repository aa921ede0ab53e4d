/** Commands that wait for sleeping devices. */
@NullMarked
package dev.roost.broker.command;

import org.jspecify.annotations.NullMarked;
