package dev.roost.directory.plain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.directory.Directory;
import dev.roost.directory.Lease;
import dev.roost.directory.Lookup;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkQuery;
import dev.roost.verifier.Refusal;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaseTest {
    private static final Sender SENDER = new Sender("coap://192.0.2.1", "eth0", Optional.empty());

    @ParameterizedTest
    @CsvSource({
        "/g, http://a/g",
        "/./g, http://a/g",
        "/../g, http://a/g",
        "/a/b/c/./../../g, http://a/a/g",
        "/b/c/., http://a/b/c/",
        "/b/c/.., http://a/b/",
        "/.., http://a/",
        "/b//c/./d, http://a/b//c/d",
        "/b//../d, http://a/b/d",
        "/.well-known//..g, http://a/.well-known//..g",
        "/g?y/../x#s/./x, http://a/g?y/../x#s/./x",
        "coap://h/./x, coap://h/./x",
        "'', http://a/b/c/d;p"
    })
    void referencesAreResolvedAsRfc3986Says(String reference, String resolved) throws Refusal {
        assertThat(Base.of("http://a/b/c/d;p", Base.Kind.GIVEN, SENDER).resolve(reference))
                .isEqualTo(resolved);
    }

    @ParameterizedTest
    @CsvSource({
        "coap://[fe80::1], false",
        "coap://169.254.0.1:61616, false",
        "coap://[ff02::1], false",
        "coap://[ff05::1], true",
        "coap://host, true"
    })
    void aLinkLocalBaseIsShownOnlyOnItsOwnLink(String uri, boolean shownElsewhere) throws Refusal {
        Directory directory = new Directory(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        directory.put(new PlainRegistration(
                1,
                new EndpointName("node", ""),
                Base.of(uri, Base.Kind.GIVEN, SENDER),
                new Lease(60, 0),
                List.of(),
                List.of(new Link("/t", List.of())),
                Optional.empty()));
        for (Lookup.Kind kind : Lookup.Kind.values()) {
            LinkQuery all = LinkQuery.parse(List.of());
            assertThat(directory
                            .find(new Lookup(kind, all, "coap://gateway", "eth0"))
                            .document())
                    .isNotEmpty();
            assertThat(directory
                                    .find(new Lookup(kind, all, "coap://gateway", "eth1"))
                                    .document()
                                    .length
                            > 0)
                    .isEqualTo(shownElsewhere);
        }
    }
}
