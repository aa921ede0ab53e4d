package dev.roost.channel.edhoc;

import dev.roost.channel.ConnectionId;

/** A handshake at the responder, between message_2 and message_3. */
record HalfOpen(Method method, Suite suite, Ephemeral ephemeral, Schedule schedule, ConnectionId initiatorId) {}
