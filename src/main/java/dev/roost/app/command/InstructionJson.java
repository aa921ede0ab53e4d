package dev.roost.app.command;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.verifier.internal.Instruction;

/** The members that a command has both in the REST API and in a sensor's output. */
public final class InstructionJson {
    private InstructionJson() {}

    public static ObjectNode of(long number, Instruction instruction) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("id", number)
                .put("name", instruction.name())
                .putNull("value");
        if (instruction instanceof Instruction.Action action) {
            action.value().ifPresent(value -> put(json, value.plain()));
        } else if (instruction instanceof Instruction.Handover handover) {
            json.put("value", handover.gateway().toString())
                    .put("address", handover.address().orElse(null));
        }
        return json;
    }

    private static void put(ObjectNode json, Object value) {
        if (value instanceof Long whole) {
            json.put("value", whole);
        } else if (value instanceof Double number) {
            json.put("value", number);
        } else if (value instanceof Boolean flag) {
            json.put("value", flag);
        } else {
            json.put("value", value.toString());
        }
    }
}
