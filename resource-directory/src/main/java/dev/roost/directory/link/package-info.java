/** CoRE Link Format (RFC 6690). */
@NullMarked
package dev.roost.directory.link;

import org.jspecify.annotations.NullMarked;
