package dev.roost.directory.link;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Set;

/** Writes link format. Whatever a value holds, it stays one value. */
public final class LinkWriter {
    /** The grammar has these as bare numbers, and simple clients read them only so. */
    private static final Set<String> NUMERIC = Set.of("ct", "sz", "lt");

    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

    private LinkWriter() {}

    public static String write(List<Link> links) {
        StringBuilder document = new StringBuilder();
        links.forEach(link -> append(document, link));
        return document.toString();
    }

    public static void append(StringBuilder document, Link link) {
        document.append(document.isEmpty() ? "<" : ",<").append(link.target()).append('>');
        for (Attribute attribute : link.attributes()) {
            document.append(';').append(attribute.name());
            String value = attribute.value();
            if (value == null) {
                continue;
            }
            if (isBare(attribute, value)) {
                document.append('=').append(value);
            } else {
                document.append("=\"")
                        .append(value.replace("\\", "\\\\").replace("\"", "\\\""))
                        .append('"');
            }
        }
    }

    private static boolean isBare(Attribute attribute, String value) {
        if (value.isEmpty()) {
            return false;
        }
        // RFC 8187's extended values, such as title*, are never quoted.
        return attribute.name().endsWith("*")
                ? LinkParser.TOKEN.matchesAllOf(value)
                : NUMERIC.contains(attribute.key()) && DIGIT.matchesAllOf(value);
    }
}
