/** The broker's tables. */
@NullMarked
package dev.roost.broker.sql;

import org.jspecify.annotations.NullMarked;
