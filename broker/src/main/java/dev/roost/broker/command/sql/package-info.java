/** The tables of commands. */
@NullMarked
package dev.roost.broker.command.sql;

import org.jspecify.annotations.NullMarked;
