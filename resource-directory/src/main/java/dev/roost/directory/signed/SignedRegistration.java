package dev.roost.directory.signed;

import dev.roost.directory.Lease;
import dev.roost.directory.Registration;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.registry.Details;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.TopicPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A device's current registration. Each of its links is a topic.
 *
 * @param parameters the sector and the extra parameters
 * @param links as the device sent them, less its key
 */
public record SignedRegistration(
        long handle, DeviceKey key, Details details, Lease lease, List<Attribute> parameters, List<Link> links)
        implements Registration {
    private static final long DEVICE_BYTES = 510;
    private static final long TERM_BYTES = 10;
    private static final long TOPIC_BYTES = 12;
    private static final List<Attribute> SERVED_AS =
            List.of(new Attribute("ct", "110 112 18 0 50"), new Attribute("obs", null));

    public Identity identity() {
        return key.identity();
    }

    /** The path as the registration holds it, if it is one of its topics. */
    public Optional<String> topic(String path) {
        for (Link link : links) {
            if (link.target().equals(path)) {
                return Optional.of(link.target());
            }
        }
        return Optional.empty();
    }

    @Override
    public List<Attribute> attributes(String origin) {
        List<Attribute> attributes = new ArrayList<>();
        attributes.add(new Attribute("ep", identity().toString()));
        attributes.add(new Attribute("base", origin));
        attributes.addAll(keyAttributes());
        if (details.name() != null) {
            attributes.add(new Attribute("name", details.name()));
        }
        if (details.location() != null) {
            attributes.add(new Attribute("location", details.location()));
        }
        attributes.addAll(parameters);
        return attributes;
    }

    @Override
    public List<Link> resources(String origin) {
        List<Attribute> keyAttributes = keyAttributes();
        return links.stream()
                .map(link -> new Link(
                        origin + TopicPaths.target(identity(), link.target()),
                        Stream.of(link.attributes(), SERVED_AS, keyAttributes)
                                .flatMap(List::stream)
                                .toList()))
                .toList();
    }

    private List<Attribute> keyAttributes() {
        Attribute pk = new Attribute("pk", Base64Url.encode(key.encoded()));
        byte[] other = key.other();
        return other.length == 0 ? List.of(pk) : List.of(pk, new Attribute("pk-other", Base64Url.encode(other)));
    }

    SignedRegistration withDetails(Details newDetails) {
        return new SignedRegistration(handle, key, newDetails, lease, parameters, links);
    }

    /** About how much memory its device takes in all, less the links and parameters, which devices share. */
    long weight() {
        long terms = parameters.size()
                + links.stream()
                        .flatMap(link -> link.attributes().stream())
                        .mapToLong(attribute -> attribute.matchable().size())
                        .sum();
        return DEVICE_BYTES + TERM_BYTES * terms + TOPIC_BYTES * links.size() + 2L * key.other().length;
    }
}
