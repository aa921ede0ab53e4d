package dev.roost.app.radio;

import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.verifier.internal.Quote;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The radio's values as people type them. */
final class Converters {
    private static final Pattern PAN = Pattern.compile("(?:0[xX])?(\\p{XDigit}{1,4})");
    private static final int EVERY_PAN = 0xffff;
    private static final int ZEP_PORT = 17754;

    private Converters() {}

    static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            Integer port = Ints.tryParse(text.strip());
            if (port == null || port < 0 || port > 0xffff) {
                throw new TypeConversionException(Quote.of(text) + " is not a whole number from 0 to 65535");
            }
            return port;
        }
    }

    static final class Pan implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            Matcher form = PAN.matcher(text.strip());
            int pan = form.matches() ? Integer.parseInt(form.group(1), 16) : EVERY_PAN;
            if (pan == EVERY_PAN) {
                throw new TypeConversionException(Quote.of(text) + " is not a PAN in hex, from 0 to fffe");
            }
            return pan;
        }
    }

    static final class Level implements ITypeConverter<SecurityLevel> {
        @Override
        public SecurityLevel convert(String text) {
            String typed = text.strip().replace('_', '-');
            return Arrays.stream(SecurityLevel.values())
                    .filter(level -> level.toString().equalsIgnoreCase(typed)
                            || String.valueOf(level.number()).equals(typed))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException(
                            Quote.of(text) + " is not one of " + Arrays.toString(SecurityLevel.values())));
        }
    }

    static final class ZepAddress implements ITypeConverter<HostAndPort> {
        @Override
        public HostAndPort convert(String text) {
            try {
                HostAndPort address = HostAndPort.fromString(text.strip()).withDefaultPort(ZEP_PORT);
                if (!address.getHost().isEmpty() && address.getPort() != 0) {
                    return address;
                }
            } catch (IllegalArgumentException e) {
                // The message below says more.
            }
            throw new TypeConversionException(Quote.of(text) + " is not a host with an optional port");
        }
    }

    static HostAndPort localZep() {
        return HostAndPort.fromParts("localhost", ZEP_PORT);
    }
}
