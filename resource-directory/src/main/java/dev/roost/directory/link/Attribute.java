package dev.roost.directory.link;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A link's attribute, or a query's parameter. Names compare without regard to case, values exactly.
 *
 * @param value null for a flag such as {@code obs}
 */
public record Attribute(String name, @Nullable String value) {
    /** Their values are lists, separated by spaces, of which a filter needs to match only one entry. */
    private static final Set<String> LISTS = Set.of("rt", "if", "rel", "rev", "ct");

    /** Reads {@code name=value} or {@code name}, as a Uri-Query option holds it. */
    public static Attribute fromQuery(String option) {
        int equals = option.indexOf('=');
        return equals < 0
                ? new Attribute(option, null)
                : new Attribute(option.substring(0, equals), option.substring(equals + 1));
    }

    /** The name in lower case. */
    public String key() {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The key without the {@code *} that marks an encoded value (RFC 8187), which some clients read as the same name. */
    public String plainKey() {
        return CharMatcher.is('*').trimTrailingFrom(key());
    }

    public boolean is(String lowerCaseName) {
        return name.equalsIgnoreCase(lowerCaseName);
    }

    /** The value, or the empty string for a flag. */
    public String text() {
        return value == null ? "" : value;
    }

    /** What a filter can match: the whole value, and each entry if it is a list. */
    public List<String> matchable() {
        String text = text();
        if (text.indexOf(' ') < 0 || !LISTS.contains(key())) {
            return List.of(text);
        }
        return Stream.concat(
                        Stream.of(text), Splitter.on(' ').omitEmptyStrings().splitToStream(text))
                .toList();
    }
}
