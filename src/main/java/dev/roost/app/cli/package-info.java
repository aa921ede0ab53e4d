/** What the commands share: options from the environment, durations, and failures in one line. */
@NullMarked
package dev.roost.app.cli;

import org.jspecify.annotations.NullMarked;
