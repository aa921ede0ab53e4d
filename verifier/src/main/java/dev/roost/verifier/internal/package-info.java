/** The wire formats, shared with Roost's other modules. Not an API: anything here may change in any release. */
@NullMarked
package dev.roost.verifier.internal;

import org.jspecify.annotations.NullMarked;
