package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.command.InstructionJson;
import dev.roost.broker.command.StoredCommand;
import java.time.Instant;

/** Commands as the API shows them. */
final class CommandViews {
    private CommandViews() {}

    static JsonNode show(StoredCommand command) {
        return InstructionJson.of(command.number(), command.instruction())
                .put("state", command.state().toString())
                .put("queuedAt", command.queuedAt().toString())
                .put("expiresAt", command.expiresAt().toString())
                .put("deliveredAt", command.deliveredAt().map(Instant::toString).orElse(null))
                .put("finishedAt", command.finishedAt().map(Instant::toString).orElse(null))
                .put("result", command.result().orElse(null));
    }
}
