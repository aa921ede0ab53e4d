package dev.roost.directory.plain;

import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ReservedNames;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What an unsigned client may not say, so that it can never pass for a verified device in a lookup. */
public final class Fence {
    private static final int MAX_LINKS = 1000;
    private static final Pattern IDENTITY = Pattern.compile("[0-9A-Fa-f]{32}");
    private static final Set<String> VERIFIED_ONLY = Set.of("pk", "pk-other", "kit", "name", "location", "ep");

    private Fence() {}

    public static boolean looksLikeIdentity(String text) {
        return text.length() == 32 && IDENTITY.matcher(text).matches();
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
