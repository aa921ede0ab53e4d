package dev.roost.directory.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkFormatTest {
    @Provide
    Arbitrary<List<Link>> links() {
        Arbitrary<String> names = Arbitraries.oneOf(
                Arbitraries.of("rt", "ct", "sz", "title", "title*", "anchor"),
                Arbitraries.strings()
                        .withChars("abZ09!#$&+-.^_`|~")
                        .ofMinLength(1)
                        .ofMaxLength(5));
        Arbitrary<String> values = Arbitraries.oneOf(
                        Arbitraries.strings().withChars("\"\\,;<>=* \t'a0").ofMaxLength(8),
                        Arbitraries.strings().numeric().ofMaxLength(3),
                        Arbitraries.of("21 °C", "\uD83D\uDC14", "UTF-8'de'n%c3%a4chstes"))
                .injectNull(0.2);
        return Combinators.combine(
                        Arbitraries.strings().withChars("a/:?#[]@,;=%'").ofMaxLength(8),
                        Combinators.combine(names, values)
                                .as(Attribute::new)
                                .list()
                                .ofMaxSize(4))
                .as(Link::new)
                .list()
                .ofMaxSize(4);
    }

    @Property(seed = "6690", tries = 3000)
    void whatIsWrittenIsReadBackTheSame(@ForAll("links") List<Link> links) throws Refusal {
        assertThat(LinkParser.parse(LinkWriter.write(links).getBytes(UTF_8))).isEqualTo(links);
    }

    @Property(seed = "1", tries = 3000)
    void anyBytesGiveLinksOrARefusal(@ForAll byte[] bytes) throws Refusal {
        assertReadOrRefused(bytes);
    }

    @Property(seed = "2", tries = 5000)
    void aDamagedDocumentGivesLinksOrARefusal(
            @ForAll("links") List<Link> links, @ForAll int place, @ForAll byte other, @ForAll boolean cut)
            throws Refusal {
        byte[] bytes = (LinkWriter.write(links) + " ").getBytes(UTF_8);
        int position = Math.floorMod(place, bytes.length);
        bytes[position] = other;
        assertReadOrRefused(cut ? Arrays.copyOf(bytes, position) : bytes);
    }

    private static void assertReadOrRefused(byte[] bytes) throws Refusal {
        List<Link> links;
        try {
            links = LinkParser.parse(bytes);
        } catch (Refusal refusal) {
            assertThat(refusal.reason()).isEqualTo(Reason.MALFORMED);
            assertThat(refusal.explanation()).matches("[ -~]{1,200}");
            return;
        }
        // Registrations are stored as written, so whatever was accepted must load again.
        assertThat(LinkParser.parse(LinkWriter.write(links))).isEqualTo(links);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "</x>;</y>;|5",
                "/x|0",
                "</x|3",
                "</x>,|5",
                "</x>;rt=|8",
                "</x>;rt=\"a|10",
                "</x></y>|4",
                "</a b>|3"
            })
    void anErrorGivesItsPosition(String document, int position) {
        assertThatThrownBy(() -> LinkParser.parse(document))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("position " + position + ",");
    }
}
