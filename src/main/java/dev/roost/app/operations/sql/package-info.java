/** The statements for tokens, the audit log and restores. */
@NullMarked
package dev.roost.app.operations.sql;

import org.jspecify.annotations.NullMarked;
