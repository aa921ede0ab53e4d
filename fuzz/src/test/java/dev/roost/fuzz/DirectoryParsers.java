package dev.roost.fuzz;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.links;
import static dev.roost.fuzz.Samples.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.directory.Handles;
import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkPage;
import dev.roost.directory.link.LinkParser;
import dev.roost.directory.link.LinkQuery;
import dev.roost.directory.link.LinkWriter;
import dev.roost.verifier.Refusal;
import java.util.List;

/** Link format and the directory's queries. */
final class DirectoryParsers {
    private static final byte[] LINKS = links(
            new Attribute("title", "north, wall; \"B\""),
            new Attribute("title*", "UTF-8'de'n%c3%a4chstes"),
            new Attribute("obs", null),
            new Attribute("ct", "110"),
            new Attribute("rt", "temperature core.s"));
    private static final List<Link> LISTED = surely(() -> LinkParser.parse(LINKS));

    private DirectoryParsers() {}

    static List<Parser> all() {
        return List.of(
                Parser.ofBytes("link format", Refusal.class, input -> roundTrip(LinkParser.parse(input)), LINKS),
                Parser.ofQuery(
                        "registration query",
                        DirectoryParsers::registration,
                        "ep=node&d=floor1&lt=60&base=coap://h&et=a b&flag"),
                Parser.ofQuery("lookup query", DirectoryParsers::lookup, "rt=temp*&href=/temp&obs&page=0&count=2"),
                Parser.ofText("handle", Parser.Never.class, DirectoryParsers::handle, Handles.format(4711)));
    }

    private static void handle(String text) {
        assertThat(Handles.format(Handles.parse(text))).isIn(text, "");
    }

    private static void roundTrip(List<Link> links) {
        assertThat(surely(() -> LinkParser.parse(utf8(LinkWriter.write(links)))))
                .isEqualTo(links);
    }

    /** The parameters are stored, and shown in lookups, as a link's attributes. */
    private static void registration(List<String> options) throws Refusal {
        roundTrip(List.of(new Link("", RegistrationQuery.parse(options).extras())));
    }

    private static void lookup(List<String> options) throws Refusal {
        LinkQuery query = LinkQuery.parse(options);
        LinkPage page = new LinkPage(query);
        for (Link link : LISTED) {
            if (query.matches(link) && !page.isFull()) {
                page.add(link);
            }
        }
        assertThat(query.skip()).isNotNegative();
        assertThat(surely(() -> LinkParser.parse(page.toBytes()))).isSubsetOf(LISTED);
    }
}
