/** Registrations by unsigned clients, fenced off from the verified ones. */
@NullMarked
package dev.roost.directory.plain;

import org.jspecify.annotations.NullMarked;
