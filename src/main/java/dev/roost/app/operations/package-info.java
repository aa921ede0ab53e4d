/** Tokens, the audit log, metrics, backup and restore, with their commands. */
@NullMarked
package dev.roost.app.operations;

import org.jspecify.annotations.NullMarked;
