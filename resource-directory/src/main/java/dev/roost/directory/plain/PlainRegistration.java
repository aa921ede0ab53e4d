package dev.roost.directory.plain;

import dev.roost.directory.Lease;
import dev.roost.directory.Registration;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.verifier.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An unsigned client's registration.
 *
 * @param handle 0 until it has been stored
 * @param links as submitted, so that they can be resolved anew when the base changes
 */
public record PlainRegistration(
        long handle,
        EndpointName name,
        Base base,
        Lease lease,
        List<Attribute> parameters,
        List<Link> links,
        Optional<Identity> owner)
        implements Registration {
    @Override
    public List<Attribute> attributes(String origin) {
        List<Attribute> attributes = new ArrayList<>();
        attributes.add(new Attribute("ep", name.endpoint()));
        if (!name.sector().isEmpty()) {
            attributes.add(new Attribute("d", name.sector()));
        }
        attributes.add(new Attribute("base", base.uri()));
        attributes.addAll(parameters);
        return attributes;
    }

    @Override
    public List<Link> resources(String origin) {
        return links.stream()
                .map(link -> new Link(
                        base.resolve(link.target()),
                        link.attributes().stream().map(this::resolved).toList()))
                .toList();
    }

    private Attribute resolved(Attribute attribute) {
        return attribute.is("anchor") ? new Attribute(attribute.name(), base.resolve(attribute.text())) : attribute;
    }

    @Override
    public boolean isReachableFrom(String link) {
        return base.localLink() == null || link.equals(base.localLink());
    }

    public PlainRegistration withHandle(long given) {
        return new PlainRegistration(given, name, base, lease, parameters, links, owner);
    }

    long weight() {
        return Registration.weigh(parameters, links) + (long) base.uri().length() * links.size();
    }
}
