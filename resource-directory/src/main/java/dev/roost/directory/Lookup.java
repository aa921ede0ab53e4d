package dev.roost.directory;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Criterion;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkQuery;
import java.util.List;
import java.util.stream.Stream;

/**
 * A lookup and its matching rules (RFC 9176, section 6.2).
 *
 * @param origin the gateway's address as the asker reaches it
 * @param link the network interface on which the lookup came
 */
public record Lookup(Kind kind, LinkQuery query, String origin, String link) {
    /** What a lookup lists. */
    public enum Kind {
        RESOURCES,
        ENDPOINTS
    }

    /** The links that a registration adds to the result, if it has not expired. */
    public List<Link> select(Registration registration) {
        if (!registration.isReachableFrom(link)) {
            return List.of();
        }
        String location = Handles.location(registration.handle());
        List<Attribute> attributes = registration.attributes(origin);
        List<Criterion> open = query.criteria().stream()
                .filter(criterion -> !matchesEndpoint(criterion, location, attributes))
                .toList();
        if (kind == Kind.RESOURCES) {
            return registration.resources(origin).stream()
                    .filter(resource -> open.stream().allMatch(criterion -> criterion.matches(resource)))
                    .toList();
        }
        Link endpoint = new Link(
                location,
                Stream.concat(attributes.stream(), Stream.of(Registration.ENDPOINT_TYPE))
                        .toList());
        List<Link> resources = open.isEmpty() ? List.of() : registration.resources(origin);
        boolean matches = open.stream()
                .allMatch(criterion ->
                        criterion.matches(endpoint) || resources.stream().anyMatch(criterion::matches));
        return matches ? List.of(endpoint) : List.of();
    }

    /** The constant type is left out here, or {@code rt=*} would select resources that have no type. */
    private boolean matchesEndpoint(Criterion criterion, String location, List<Attribute> attributes) {
        if (!criterion.key().equals(Criterion.HREF)) {
            return criterion.matchesAny(attributes);
        }
        return criterion.matchesText(criterion.value().startsWith(origin + "/rd/") ? origin + location : location);
    }
}
