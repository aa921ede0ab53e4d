/** The registry's tables. */
@NullMarked
package dev.roost.registry.sql;

import org.jspecify.annotations.NullMarked;
