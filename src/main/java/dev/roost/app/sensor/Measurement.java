package dev.roost.app.sensor;

import java.time.Instant;
import java.util.Optional;

/**
 * One named value.
 *
 * @param unit empty for none
 * @param time absent for a value that is measured as it is sent
 */
public record Measurement(String name, Value value, String unit, Optional<Instant> time) {
    /** A number that is measured as it is sent. */
    public static Measurement of(String name, double number, String unit) {
        return new Measurement(name, new Numeric(number), unit, Optional.empty());
    }

    /** The kinds of value that a person can type. */
    public sealed interface Value {
        /** The value as JSON and CBOR libraries take it. */
        Object plain();
    }

    /** SenML's {@code v}. */
    public record Numeric(double number) implements Value {
        @Override
        public Object plain() {
            return number;
        }
    }

    /** SenML's {@code vb}. */
    public record Flag(boolean flag) implements Value {
        static Optional<Value> parse(String text) {
            return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
                    ? Optional.of(new Flag(Boolean.parseBoolean(text)))
                    : Optional.empty();
        }

        @Override
        public Object plain() {
            return flag;
        }
    }

    /** SenML's {@code vs}. */
    public record Text(String text) implements Value {
        @Override
        public Object plain() {
            return text;
        }
    }
}
