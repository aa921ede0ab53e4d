/** {@code roost watch}: an application that trusts devices' identities, and nothing that the gateway says. */
@NullMarked
package dev.roost.app.watch;

import org.jspecify.annotations.NullMarked;
