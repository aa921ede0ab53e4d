package dev.roost.directory.plain;

import static dev.roost.fuzz.Parser.surely;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkWriter;
import dev.roost.fuzz.Parser;
import dev.roost.fuzz.Samples;
import dev.roost.verifier.Refusal;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** The URIs in an unsigned registration. */
public final class PlainParsers {
    private static final Sender SENDER = new Sender("coap://192.0.2.1", "", Optional.empty());

    private PlainParsers() {}

    public static List<Parser> all() {
        String links = LinkWriter.write(List.of(
                new Link("/a/../b/./c?d#e", List.of(new Attribute("anchor", "/x"), new Attribute("rel", "alternate"))),
                new Link("coap://[2001:db8::1]:5683/%70s/data/x", List.of())));
        return List.of(
                Parser.ofText(
                        "base", Refusal.class, PlainParsers::base, "coap://[fe80::1]:61616", "coap+tcp://h.example/a/"),
                Parser.ofBytes("unsigned links", Refusal.class, PlainParsers::links, Samples.utf8(links)));
    }

    private static void base(String text) throws Refusal {
        Base base = Base.of(text, Base.Kind.GIVEN, SENDER);
        assertListable(base.resolve(""));
        assertListable(base.resolve("/a/../b"));
    }

    private static void links(byte[] document) throws Refusal {
        Base base = Base.of(SENDER.origin(), Base.Kind.SOURCE, SENDER);
        for (Link link : Fence.links(document)) {
            assertListable(base.resolve(link.target()));
            link.attribute("anchor").map(base::resolve).ifPresent(PlainParsers::assertListable);
        }
    }

    /** What a lookup shows is an absolute URI that the registrant could have given outright. */
    private static void assertListable(String uri) {
        assertThat(surely(() -> new URI(uri)).isAbsolute()).as(uri).isTrue();
        assertThatCode(() -> Base.checkReference(uri, "the resolved URI"))
                .as(uri)
                .doesNotThrowAnyException();
    }
}
