/** The resource directory (RFC 9176): registrations of both kinds, and lookups on an index. */
@NullMarked
package dev.roost.directory;

import org.jspecify.annotations.NullMarked;
