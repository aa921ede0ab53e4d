package dev.roost.registry;

import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/** What the operator calls a device and where it is. They are shown in lookups, so they are short and on one line. */
public record Details(@Nullable String name, @Nullable String location) {
    private static final int MAX_CHARACTERS = 200;
    private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is('\ufeff'));

    public static final Details NONE = new Details(null, null);

    /** Throws IllegalArgumentException, with the cause, for text that cannot be a name or a location. */
    public Details {
        name = tidy("name", name);
        location = tidy("location", location);
    }

    /** These details after a change, in which null keeps a field and the empty string clears it. */
    public Details changedBy(Details change) {
        return new Details(merge(name, change.name), merge(location, change.location));
    }

    private static @Nullable String merge(@Nullable String old, @Nullable String change) {
        if (change == null) {
            return old;
        }
        return change.isEmpty() ? null : change;
    }

    /** Trimmed and composed, as a spreadsheet's cell is on import, so that an export comes back unchanged. */
    private static @Nullable String tidy(String field, @Nullable String given) {
        if (given == null) {
            return null;
        }
        String text = Normalizer.normalize(PADDING.trimFrom(given), Normalizer.Form.NFC);
        if (text.codePointCount(0, text.length()) > MAX_CHARACTERS) {
            throw new IllegalArgumentException("the " + field + " has more than 200 characters");
        }
        if (text.codePoints().anyMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException(
                    "the " + field + " has a line break or another character that cannot be shown");
        }
        return text;
    }
}
