/** Registrations by devices that prove their key. */
@NullMarked
package dev.roost.directory.signed;

import org.jspecify.annotations.NullMarked;
