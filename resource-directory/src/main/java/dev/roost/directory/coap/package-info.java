/** The directory's CoAP resources. */
@NullMarked
package dev.roost.directory.coap;

import org.jspecify.annotations.NullMarked;
