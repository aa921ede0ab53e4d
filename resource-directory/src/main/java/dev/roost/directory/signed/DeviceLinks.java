package dev.roost.directory.signed;

import com.google.common.base.Splitter;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.ReservedNames;
import dev.roost.verifier.internal.TopicPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The link-format document of a signed registration, checked for form.
 *
 * @param links the topics, without the attributes that carry keys or that the gateway sets
 * @param kit the keys of the kit's other members
 */
record DeviceLinks(List<Link> links, byte[] coseKey, byte[] other, List<byte[]> kit) {
    private static final int MAX_LINKS = 64;
    private static final int MAX_KIT_MEMBERS = 64;
    private static final Set<String> KEY_MATERIAL = Set.of("pk", "pk-other", "kit");
    private static final Set<String> SET_BY_GATEWAY = Set.of("ct", "obs");
    private static final Set<String> FORBIDDEN = Set.of("name", "location", "ep", "d", "base", "anchor");

    static DeviceLinks parse(byte[] document) throws Refusal {
        return parse(document, Optional.empty());
    }

    /** For a device whose channel has proven its key, which it then need not repeat. */
    static DeviceLinks parseOf(DeviceKey proven, byte[] document) throws Refusal {
        DeviceLinks parsed = parse(document, Optional.of(proven));
        if (!PublicPoint.decode(parsed.coseKey).identity(parsed.other).equals(proven.identity())) {
            throw malformed("pk is not the key of this channel's identity");
        }
        if (!parsed.kit.isEmpty()) {
            throw new Refusal(Reason.SIGNATURE_REQUIRED, "a kit is shown only in a signed registration");
        }
        return parsed;
    }

    private static DeviceLinks parse(byte[] document, Optional<DeviceKey> proven) throws Refusal {
        List<Link> sent = LinkParser.parse(document);
        if (sent.size() > MAX_LINKS) {
            throw new Refusal(Reason.TOO_LARGE, "a signed registration has at most 64 links, not " + sent.size());
        }
        Map<String, String> material = new HashMap<>();
        Map<String, Link> links = new LinkedHashMap<>();
        for (Link link : sent) {
            if (!TopicPaths.isValid(link.target())) {
                throw malformed("the target " + Quote.of(link.target()) + " is not a path of " + TopicPaths.RULE);
            }
            if (links.put(link.target(), withoutKeyMaterial(link, material)) != null) {
                throw malformed("the target " + link.target() + " stands twice");
            }
        }
        if (proven.isPresent()
                && material.putIfAbsent("pk", Base64Url.encode(proven.get().encoded())) == null) {
            material.putIfAbsent("pk-other", Base64Url.encode(proven.get().other()));
        }
        String pk = material.get("pk");
        if (pk == null) {
            throw malformed("no link has the device's key as pk");
        }
        byte[] other = Base64Url.decode(material.getOrDefault("pk-other", ""), "pk-other");
        String kit = material.get("kit");
        return new DeviceLinks(
                List.copyOf(links.values()),
                Base64Url.decode(pk, "pk"),
                other,
                kit == null ? List.of() : kit(kit, other));
    }

    private static Link withoutKeyMaterial(Link link, Map<String, String> material) throws Refusal {
        List<Attribute> kept = new ArrayList<>();
        for (Attribute attribute : link.attributes()) {
            String key = attribute.key();
            if (KEY_MATERIAL.contains(key)) {
                if (!material.computeIfAbsent(key, first -> attribute.text()).equals(attribute.text())) {
                    throw malformed(key + " must be the same wherever it stands");
                }
            } else if (ReservedNames.contains(key)) {
                throw ReservedNames.refusal(attribute.name());
            } else if (FORBIDDEN.contains(attribute.plainKey()) || KEY_MATERIAL.contains(attribute.plainKey())) {
                throw malformed("a device cannot put " + key + " on a link");
            } else if (!SET_BY_GATEWAY.contains(key)) {
                kept.add(attribute);
            }
        }
        return new Link(link.target(), kept);
    }

    private static List<byte[]> kit(String keys, byte[] other) throws Refusal {
        List<String> members = Splitter.on(' ').omitEmptyStrings().splitToList(keys);
        if (members.isEmpty() || members.size() >= MAX_KIT_MEMBERS) {
            throw malformed("kit has the keys of 1 to 63 other members, not " + members.size());
        }
        if (other.length > 0) {
            throw malformed("a member of a kit has no pk-other");
        }
        List<byte[]> decoded = new ArrayList<>();
        for (String member : members) {
            decoded.add(Base64Url.decode(member, "a key in kit"));
        }
        return decoded;
    }

    /** The kit's members, this device among them; empty if it is in none. It is costly, so it follows the signature. */
    Set<DeviceKey> kitMembers(DeviceKey own) throws Refusal {
        Set<DeviceKey> members = new HashSet<>(Set.of(own));
        for (byte[] member : kit) {
            if (!members.add(DeviceKey.parse(member, new byte[0]))) {
                throw malformed("kit lists each other member once, and not the device itself");
            }
        }
        return kit.isEmpty() ? Set.of() : members;
    }

    private static Refusal malformed(String explanation) {
        return new Refusal(Reason.MALFORMED, explanation);
    }
}
