package dev.roost.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.cli.Durations;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParserTest {
    /** A seed that is refused would leave the code behind the refusal unreached. */
    @ParameterizedTest
    @MethodSource("parsers")
    void everyParserAcceptsItsSeeds(Parser parser) throws Exception {
        assertThat(parser.seeds()).isNotEmpty();
        for (byte[] seed : parser.seeds()) {
            parser.check().accept(seed);
        }
    }

    static List<Parser> parsers() {
        return Targets.ALL.get().parsers();
    }

    @Test
    void onlyAParsersOwnRefusalIsForgiven() {
        Parser careless = Parser.ofText("careless", IllegalArgumentException.class, Integer::parseInt);
        Parser careful = Parser.ofText("careful", IllegalArgumentException.class, Durations::parse);

        careful.feed(Samples.utf8("x"));
        assertThatThrownBy(() -> careless.feed(Samples.utf8("x")))
                .isInstanceOf(AssertionError.class)
                .hasCauseInstanceOf(NumberFormatException.class);
    }
}
