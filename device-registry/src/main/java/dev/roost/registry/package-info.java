/** Who is admitted: authorized, pending and revoked devices, and their counters. */
@NullMarked
package dev.roost.registry;

import org.jspecify.annotations.NullMarked;
