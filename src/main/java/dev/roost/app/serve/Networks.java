package dev.roost.app.serve;

import com.google.common.base.Splitter;
import dev.roost.coap.Network;
import java.util.List;
import picocli.CommandLine;

/** The value of a flag that lists networks. */
record Networks(List<Network> list) {
    static Networks parse(String text) {
        return new Networks(
                text.strip().equalsIgnoreCase("none")
                        ? List.of()
                        : Splitter.onPattern("[,\\s]")
                                .omitEmptyStrings()
                                .splitToStream(text)
                                .map(Network::parse)
                                .toList());
    }

    /** Reads networks separated by commas or spaces, or {@code none}. */
    static final class Converter implements CommandLine.ITypeConverter<Networks> {
        @Override
        public Networks convert(String text) {
            try {
                return parse(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        }
    }
}
