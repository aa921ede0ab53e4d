package dev.roost.directory.plain;

import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.DotSegments;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ReservedNames;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What an unsigned client may not say, so that it can never pass for a verified device in a lookup. */
public final class Fence {
    private static final int MAX_LINKS = 1000;
    private static final Pattern IDENTITY = Pattern.compile("[0-9A-Fa-f]{32}");
    private static final Pattern SENSOR_TOPIC = Pattern.compile("/++ps/data/[0-9A-Fa-f]{32}(?:/.*)?", Pattern.DOTALL);
    private static final Set<String> VERIFIED_ONLY = Set.of("pk", "pk-other", "kit", "name", "location", "ep");

    private Fence() {}

    public static boolean looksLikeIdentity(String text) {
        return text.length() == 32 && IDENTITY.matcher(text).matches();
    }

    /** The path that a client would ask for, however the URI spells it. */
    public static String pathReachedBy(URI uri) {
        String path = uri.getPath();
        return path != null && path.startsWith("/") ? DotSegments.removeFrom(path) : "";
    }

    /** Refuses a sensor's topic at any host, since the gateway cannot know all the names that it goes by. */
    public static void checkAddress(URI uri) throws Refusal {
        String raw = uri.getRawPath();
        // Clients differ in whether they decode or resolve first, which matters for an encoded slash.
        boolean resolvedFirst = raw != null
                && raw.startsWith("/")
                && isSensorTopic(URI.create("coap://host" + DotSegments.removeFrom(raw)));
        if (resolvedFirst || isSensorTopic(uri)) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "/ps/data/<identity> belongs to a device that signs");
        }
    }

    private static boolean isSensorTopic(URI uri) {
        return SENSOR_TOPIC.matcher(pathReachedBy(uri)).matches();
    }

    /** Reads the query of a registration or an update. */
    public static RegistrationQuery query(List<String> options) throws Refusal {
        RegistrationQuery query = RegistrationQuery.parse(options);
        if (query.endpoint().filter(Fence::looksLikeIdentity).isPresent()) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "an ep of 32 hex digits belongs to a device that signs");
        }
        for (Attribute extra : query.extras()) {
            check(extra);
        }
        return query;
    }

    static List<Link> links(byte[] document) throws Refusal {
        List<Link> links = LinkParser.parse(document);
        if (links.size() > MAX_LINKS) {
            throw new Refusal(Reason.TOO_LARGE, "a registration has at most 1000 links, not " + links.size());
        }
        for (Link link : links) {
            Base.checkReference(link.target(), "the target");
            for (Attribute attribute : link.attributes()) {
                check(attribute);
                if (attribute.is("anchor") && !attribute.text().isEmpty()) {
                    Base.checkReference(attribute.text(), "the anchor");
                }
            }
        }
        return List.copyOf(links);
    }

    private static void check(Attribute attribute) throws Refusal {
        if (VERIFIED_ONLY.contains(attribute.plainKey())) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "an unsigned client cannot set " + attribute.key() + " here");
        }
        if (ReservedNames.contains(attribute.name())) {
            throw ReservedNames.refusal(attribute.name());
        }
    }
}
