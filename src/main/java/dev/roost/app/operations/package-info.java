/** The operator's commands: tokens, logs, backup and restore. */
@NullMarked
package dev.roost.app.operations;

import org.jspecify.annotations.NullMarked;
