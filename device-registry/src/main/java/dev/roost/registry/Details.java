package dev.roost.registry;

import org.jspecify.annotations.Nullable;

/** What the operator calls a device and where it is. They are shown in lookups, so they are short and on one line. */
public record Details(@Nullable String name, @Nullable String location) {
    public static final Details NONE = new Details(null, null);

    private static final int MAX_CHARACTERS = 200;

    /** Throws IllegalArgumentException, with the cause, for text that cannot be a name or a location. */
    public Details {
        check("name", name);
        check("location", location);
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

    private static void check(String field, @Nullable String text) {
        if (text == null) {
            return;
        }
        if (text.codePointCount(0, text.length()) > MAX_CHARACTERS) {
            throw new IllegalArgumentException("the " + field + " has more than 200 characters");
        }
        if (text.codePoints().anyMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException(
                    "the " + field + " has a line break or another character that cannot be shown");
        }
    }
}
