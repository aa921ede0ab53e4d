package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.verifier.Identity;
import java.util.Locale;
import java.util.Optional;

/** What a command tells a device to do. A constructor throws IllegalArgumentException, with the cause. */
public sealed interface Instruction {
    int NAME_BYTES = 32;
    int TEXT_BYTES = 128;

    String name();

    /** A command whose meaning the application and the firmware agree on. */
    record Action(String name, Optional<Value> value) implements Instruction {
        public Action {
            requireText(name, "a command's name", NAME_BYTES);
            if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
                throw new IllegalArgumentException("a command's name cannot be blank or hold a control character");
            }
            if (name.toLowerCase(Locale.ROOT).startsWith("roost-")) {
                throw new IllegalArgumentException("names that start with roost- are kept for built-in commands");
            }
        }
    }

    /** Makes the device trust another gateway, and talk to it at the address, if there is one. */
    record Handover(Identity gateway, Optional<String> address) implements Instruction {
        public static final String NAME = "roost-handover";

        public Handover {
            address.ifPresent(text -> requireText(text, "the address", TEXT_BYTES));
        }

        @Override
        public String name() {
            return NAME;
        }
    }

    /** One that only a later release understands. */
    record Unknown(String name) implements Instruction {}

    /** An action's argument. */
    sealed interface Value {
        /** The value as JSON and CBOR libraries take it. */
        Object plain();
    }

    /** A whole number travels as an integer, so that a device needs no floating point for it. */
    record Numeric(double number) implements Value {
        public Numeric {
            if (!(Math.abs(number) <= Window.MAX_SEQUENCE)) {
                throw new IllegalArgumentException(
                        "a command's number lies within 2^53 - 1 of zero; send a larger one as text");
            }
        }

        @Override
        public Object plain() {
            if (number == Math.rint(number)) {
                return (long) number;
            }
            return number;
        }
    }

    /** True or false. */
    record Flag(boolean flag) implements Value {
        @Override
        public Object plain() {
            return flag;
        }
    }

    /** Any short text. */
    record Text(String text) implements Value {
        public Text {
            requireText(text, "a command's text", TEXT_BYTES);
        }

        @Override
        public Object plain() {
            return text;
        }
    }

    private static void requireText(String text, String what, int maxBytes) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException(what + " holds half of a surrogate pair");
        }
        int bytes = text.getBytes(UTF_8).length;
        if (bytes > maxBytes) {
            throw new IllegalArgumentException(what + " has at most " + maxBytes + " bytes of UTF-8, not " + bytes);
        }
    }
}
