/** What the commands that talk CoAP to a gateway share. */
@NullMarked
package dev.roost.app.client;

import org.jspecify.annotations.NullMarked;
