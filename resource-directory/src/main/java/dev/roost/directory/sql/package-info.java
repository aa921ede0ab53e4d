/** The directory's tables. */
@NullMarked
package dev.roost.directory.sql;

import org.jspecify.annotations.NullMarked;
