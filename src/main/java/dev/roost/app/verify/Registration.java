package dev.roost.app.verify;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.TopicPaths;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a registration's link format says about the device: its key and its topics. */
record Registration(DeviceKey key, List<String> paths) {
    static Registration read(byte[] payload) throws Refusal {
        List<Link> links = LinkParser.parse(payload);
        String pk = sameEverywhere(links, "pk")
                .orElseThrow(() -> new Refusal(Reason.MALFORMED, "no link has the attribute pk"));
        byte[] other = Base64Url.decode(sameEverywhere(links, "pk-other").orElse(""), "pk-other");
        return new Registration(
                DeviceKey.parse(Base64Url.decode(pk, "pk"), other),
                links.stream().map(Link::target).toList());
    }

    void requireValidPaths() throws Refusal {
        Set<String> seen = new HashSet<>();
        for (String path : paths) {
            if (!TopicPaths.isValid(path)) {
                throw new Refusal(Reason.MALFORMED, Quote.of(path) + " is not a path of " + TopicPaths.RULE);
            }
            if (!seen.add(path)) {
                throw new Refusal(Reason.MALFORMED, Quote.of(path) + " is registered twice");
            }
        }
    }

    private static Optional<String> sameEverywhere(List<Link> links, String name) throws Refusal {
        List<String> values = links.stream()
                .flatMap(link -> link.attributes().stream())
                .filter(attribute -> attribute.is(name))
                .map(Attribute::text)
                .distinct()
                .toList();
        if (values.size() > 1) {
            throw new Refusal(Reason.MALFORMED, name + " has more than one value");
        }
        return values.stream().findFirst();
    }
}
