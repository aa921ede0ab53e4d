package dev.roost.app.serve;

import com.google.common.primitives.Ints;
import dev.roost.verifier.internal.Quote;
import picocli.CommandLine;

/** Whole numbers in flags, with messages that give the range. */
final class Numbers {
    private Numbers() {}

    static final class Port implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return inRange(text, 0, 65_535);
        }
    }

    static final class Positive implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return inRange(text, 1, Integer.MAX_VALUE);
        }
    }

    static final class Size implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return inRange(text, 64, 1 << 20);
        }
    }

    private static int inRange(String text, int least, int most) {
        Integer number = Ints.tryParse(text.strip());
        if (number == null || number < least || number > most) {
            throw new CommandLine.TypeConversionException(
                    Quote.of(text) + " is not a whole number from " + least + " to " + most);
        }
        return number;
    }
}
