package dev.roost.directory;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import java.util.List;

/** An endpoint and its resources, as lookups show them. Immutable but for its lease. */
public interface Registration {
    /** The constant type of every endpoint's link. */
    Attribute ENDPOINT_TYPE = new Attribute("rt", "core.rd-ep");

    long handle();

    Lease lease();

    /** The endpoint's attributes, less the constant type. The origin is the gateway's, as the asker reaches it. */
    List<Attribute> attributes(String origin);

    /** The resources in the order registered, with targets and anchors resolved. */
    List<Link> resources(String origin);

    /** False if its addresses mean nothing to someone on that network interface. */
    default boolean isReachableFrom(String link) {
        return true;
    }

    /** About how much memory these parts of a registration take, with their entries in the index. */
    static long weigh(List<Attribute> parameters, List<Link> links) {
        long weight = 1000 + weigh(parameters);
        for (Link link : links) {
            weight += 300 + 2L * link.target().length() + weigh(link.attributes());
        }
        return weight;
    }

    private static long weigh(List<Attribute> attributes) {
        return attributes.stream()
                .mapToLong(attribute -> 100
                        + 150L * attribute.matchable().size()
                        + 2L * (attribute.name().length() + attribute.text().length()))
                .sum();
    }
}
