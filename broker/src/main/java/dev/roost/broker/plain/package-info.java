/** Unsigned clients' topics (draft-ietf-core-coap-pubsub). Their data never enters the verified history. */
@NullMarked
package dev.roost.broker.plain;

import org.jspecify.annotations.NullMarked;
