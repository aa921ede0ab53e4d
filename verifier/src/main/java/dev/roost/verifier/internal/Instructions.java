package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Identity;
import java.util.Optional;

/** An instruction as the members 4 to 6 of a command's CBOR map. */
public final class Instructions {
    private static final int NAME = 4;
    private static final int VALUE = 5;
    private static final int ADDRESS = 6;

    private Instructions() {}

    /** A map of just these members, for storage. */
    public static byte[] encode(Instruction instruction) {
        return addTo(CBORObject.NewOrderedMap(), instruction).EncodeToBytes();
    }

    public static Instruction decode(byte[] stored) {
        return from(CBORObject.DecodeFromBytes(stored));
    }

    static CBORObject addTo(CBORObject map, Instruction instruction) {
        map.Add(NAME, instruction.name());
        if (instruction instanceof Instruction.Action action) {
            action.value().ifPresent(value -> map.Add(VALUE, value.plain()));
        } else if (instruction instanceof Instruction.Handover handover) {
            map.Add(VALUE, handover.gateway().toBytes());
            handover.address().ifPresent(address -> map.Add(ADDRESS, address));
        }
        return map;
    }

    /** What cannot be understood is still a command, which the device must report as failed to get the next one. */
    static Instruction from(CBORObject map) {
        String name = text(map, NAME).orElse("");
        Optional<CBORObject> value = Optional.ofNullable(Cbor.get(map, VALUE));
        try {
            if (!name.equals(Instruction.Handover.NAME)) {
                return new Instruction.Action(name, value.map(Instructions::value));
            }
            return value.filter(item -> Cbor.is(item, CBORType.ByteString))
                    .<Instruction>map(item ->
                            new Instruction.Handover(Identity.fromBytes(item.GetByteString()), text(map, ADDRESS)))
                    .orElse(new Instruction.Unknown(name));
        } catch (IllegalArgumentException e) {
            return new Instruction.Unknown(name);
        }
    }

    private static Instruction.Value value(CBORObject item) {
        if (Cbor.is(item, CBORType.Boolean)) {
            return new Instruction.Flag(item.isTrue());
        }
        if (Cbor.is(item, CBORType.TextString)) {
            return new Instruction.Text(item.AsString());
        }
        if (Cbor.is(item, CBORType.Integer) || Cbor.is(item, CBORType.FloatingPoint)) {
            return new Instruction.Numeric(item.AsDouble());
        }
        throw new IllegalArgumentException("a value is a number, a boolean or text");
    }

    private static Optional<String> text(CBORObject map, int label) {
        return Optional.ofNullable(Cbor.get(map, label))
                .filter(item -> Cbor.is(item, CBORType.TextString))
                .map(CBORObject::AsString);
    }
}
