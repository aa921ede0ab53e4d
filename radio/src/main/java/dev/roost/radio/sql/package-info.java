/** The table of links. */
@NullMarked
package dev.roost.radio.sql;

import org.jspecify.annotations.NullMarked;
