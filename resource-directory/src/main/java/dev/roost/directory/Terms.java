package dev.roost.directory;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Criterion;
import dev.roost.directory.link.Link;
import dev.roost.verifier.internal.TopicPaths;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The {@code name=value} texts under which the index keeps a registration. A value that no two registrations share is
 * cut short, so that a few dozen share an entry and a million devices do not need millions of them.
 */
final class Terms {
    /** Stands for the gateway's own address, which differs from asker to asker. */
    static final String OWN_ORIGIN = "\0";

    static final int LONGEST = 96;

    private static final String OWN_TOPICS = OWN_ORIGIN + TopicPaths.PREFIX;
    private static final int IDENTITY_DIGITS = 32;
    private static final int IDENTITY_DIGITS_KEPT = 4;

    /** The key's type and curve, and 14 bits of its point. */
    private static final int KEY_CHARACTERS_KEPT = 13;

    private Terms() {}

    static Set<String> of(Registration registration) {
        Set<String> terms = new HashSet<>(32);
        terms.add(indexed(Criterion.HREF, Handles.location(registration.handle())));
        add(terms, registration.attributes(OWN_ORIGIN));
        for (Link link : registration.resources(OWN_ORIGIN)) {
            terms.add(indexed(Criterion.HREF, link.target()));
            add(terms, link.attributes());
        }
        return terms;
    }

    private static void add(Set<String> terms, List<Attribute> attributes) {
        for (Attribute attribute : attributes) {
            String key = attribute.key();
            attribute.matchable().forEach(value -> terms.add(indexed(key, value)));
        }
    }

    private static String indexed(String key, String value) {
        return key.equals("ep") && value.length() != IDENTITY_DIGITS ? whole(key, value) : shortened(key, value);
    }

    static String whole(String key, String value) {
        return first(LONGEST, key + "=" + value);
    }

    /** The term of this value, and of all that start with it, if they were cut short. */
    static String shortened(String key, String value) {
        int kept = switch (key) {
            case "ep" -> IDENTITY_DIGITS_KEPT;
            case "pk" -> KEY_CHARACTERS_KEPT;
            case Criterion.HREF ->
                value.startsWith(OWN_TOPICS)
                        ? OWN_TOPICS.length() + IDENTITY_DIGITS_KEPT
                        : value.length() - (value.startsWith("/rd/") ? 1 : 0);
            default -> value.length();
        };
        return whole(key, first(kept, value));
    }

    private static String first(int length, String text) {
        return text.length() > length ? text.substring(0, length) : text;
    }
}
