package dev.roost.directory.link;

import com.google.common.base.CharMatcher;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Json;
import dev.roost.verifier.internal.Quote;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Reads link format, one method for each rule of RFC 6690's grammar. Every error gives its position. */
public final class LinkParser {
    private static final CharMatcher ALPHANUMERIC =
            CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z')).or(CharMatcher.inRange('0', '9'));
    private static final CharMatcher NAME =
            ALPHANUMERIC.or(CharMatcher.anyOf("!#$&+-.^_`|~")).precomputed();
    private static final CharMatcher URI =
            ALPHANUMERIC.or(CharMatcher.anyOf("-._~:/?#[]@!$&'()*+,;=%")).precomputed();
    private static final CharMatcher SPACE = CharMatcher.anyOf(" \t\r\n");

    static final CharMatcher TOKEN =
            ALPHANUMERIC.or(CharMatcher.anyOf("!#$%&'()*+-./:<=>?@[]^_`{|}~")).precomputed();

    private final String text;
    private int position;

    private LinkParser(String text) {
        this.text = text;
    }

    public static List<Link> parse(byte[] document) throws Refusal {
        return parse(Json.text(document, "the link format", Reason.MALFORMED));
    }

    public static List<Link> parse(String document) throws Refusal {
        return new LinkParser(document).links();
    }

    /** Whether this could be an attribute's name. */
    public static boolean isName(String name) {
        return !name.isEmpty() && NAME.matchesAllOf(name);
    }

    /** Whether this has only characters that may stand in a URI. */
    public static boolean isUriText(String text) {
        return URI.matchesAllOf(text);
    }

    /** Whether this could be an attribute's value: anything but control characters. */
    public static boolean isValue(String value) {
        return value.chars().noneMatch(Character::isISOControl);
    }

    /** White space around the separators is not in the grammar, but files end in a newline and examples wrap. */
    private List<Link> links() throws Refusal {
        List<Link> links = new ArrayList<>();
        run(SPACE);
        if (position < text.length()) {
            do {
                links.add(link());
            } while (separator(','));
        }
        if (position < text.length()) {
            throw expected("',' or ';'");
        }
        return links;
    }

    private Link link() throws Refusal {
        require('<');
        String target = run(URI);
        require('>');
        List<Attribute> attributes = new ArrayList<>();
        while (separator(';')) {
            attributes.add(attribute());
        }
        return new Link(target, attributes);
    }

    private Attribute attribute() throws Refusal {
        String name = run(NAME);
        if (name.isEmpty()) {
            throw expected("an attribute's name");
        }
        if (take('*')) {
            name += "*";
        }
        if (!take('=')) {
            return new Attribute(name, null);
        }
        return new Attribute(name, take('"') ? quotedString() : token());
    }

    private String token() throws Refusal {
        String value = run(TOKEN);
        if (value.isEmpty()) {
            throw expected("a value");
        }
        return value;
    }

    private String quotedString() throws Refusal {
        StringBuilder value = new StringBuilder();
        while (!take('"')) {
            take('\\');
            if (position == text.length()
                    || (Character.isISOControl(text.charAt(position)) && text.charAt(position) != '\t')) {
                throw expected("text or a closing '\"'");
            }
            value.append(text.charAt(position++));
        }
        return value.toString();
    }

    private boolean separator(char separator) {
        run(SPACE);
        boolean found = take(separator);
        run(SPACE);
        return found;
    }

    private String run(CharMatcher allowed) {
        int start = position;
        while (position < text.length() && allowed.matches(text.charAt(position))) {
            position++;
        }
        return text.substring(start, position);
    }

    private boolean take(char wanted) {
        boolean found = position < text.length() && text.charAt(position) == wanted;
        if (found) {
            position++;
        }
        return found;
    }

    private void require(char wanted) throws Refusal {
        if (!take(wanted)) {
            throw expected("'" + wanted + "'");
        }
    }

    private Refusal expected(String what) {
        String found = position < text.length() ? Quote.of(Character.toString(text.codePointAt(position))) : "the end";
        return new Refusal(
                Reason.MALFORMED, "link format: expected " + what + " at position " + position + ", found " + found);
    }
}
