package dev.roost.directory.link;

import java.util.List;
import java.util.Optional;

/** A target and its attributes, in the order written. */
public record Link(String target, List<Attribute> attributes) {
    public Link {
        attributes = List.copyOf(attributes);
    }

    /** The value of the first attribute of that name; the empty string for a flag. */
    public Optional<String> attribute(String lowerCaseName) {
        return attributes.stream()
                .filter(attribute -> attribute.is(lowerCaseName))
                .findFirst()
                .map(Attribute::text);
    }
}
