package dev.roost.app.sensor;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.internal.Quote;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/**
 * One named value.
 *
 * @param unit empty for none
 * @param time absent for a value that is measured as it is sent
 */
public record Measurement(String name, Value value, String unit, Optional<Instant> time) {
    private static final Pattern MEANT_AS_NUMBER =
            Pattern.compile("[-+\u2212]?[.,]?\\p{Nd}.*|[-+]?(?i:nan|inf|infinity)");

    /** A number that is measured as it is sent. */
    public static Measurement of(String name, double number, String unit) {
        return new Measurement(name, new Numeric(number), unit, Optional.empty());
    }

    /** The kinds of value that a person can type. */
    public sealed interface Value {
        /** The value as JSON and CBOR libraries take it. */
        Object plain();

        /** Reads a value from a command line. The example shows how to quote text there. */
        static Value parse(String text, String quotedExample) {
            if (text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")) {
                return new Text(text.substring(1, text.length() - 1));
            }
            String word = text.strip();
            if (!MEANT_AS_NUMBER.matcher(word).matches()) {
                return Flag.parse(word).orElse(new Text(text));
            }
            OptionalDouble number = word.contains(",") ? OptionalDouble.empty() : DecimalMark.POINT.parse(word);
            return new Numeric(number.orElseThrow(() -> new CommandFailure(
                    Quote.of(text) + " is not a number such as 21.5; put text in double quotes: " + quotedExample)));
        }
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
