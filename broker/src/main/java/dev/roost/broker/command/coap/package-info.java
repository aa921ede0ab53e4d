/** Where devices ask for their commands. */
@NullMarked
package dev.roost.broker.command.coap;

import org.jspecify.annotations.NullMarked;
