package dev.roost.app.radio;

import dev.roost.fuzz.Parser;
import java.util.List;
import picocli.CommandLine.TypeConversionException;

/** The values of the radio's flags. */
public final class RadioFlagParsers {
    private static final Class<TypeConversionException> REFUSAL = TypeConversionException.class;

    private RadioFlagParsers() {}

    public static List<Parser> all() {
        return List.of(
                Parser.ofText("PAN", REFUSAL, new Converters.Pan()::convert, "0x5253"),
                Parser.ofText("level", REFUSAL, new Converters.Level()::convert, "ENC_MIC_32", "5"),
                Parser.ofText("ZEP address", REFUSAL, new Converters.ZepAddress()::convert, "[::1]:17754"));
    }
}
