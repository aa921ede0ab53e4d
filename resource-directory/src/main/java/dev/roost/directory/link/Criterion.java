package dev.roost.directory.link;

import java.util.List;

/**
 * One filter of a query (RFC 6690, section 4.1).
 *
 * @param key an attribute's name in lower case, or {@code href} for the target
 * @param prefix whether the value ended in {@code *}, or was left out so that any value matches
 */
public record Criterion(String key, String value, boolean prefix) {
    public static final String HREF = "href";

    public static Criterion of(Attribute parameter) {
        String value = parameter.value();
        if (value == null) {
            return new Criterion(parameter.key(), "", true);
        }
        boolean prefix = value.endsWith("*");
        return new Criterion(parameter.key(), prefix ? value.substring(0, value.length() - 1) : value, prefix);
    }

    public boolean matches(Link link) {
        return key.equals(HREF) ? matchesText(link.target()) : matchesAny(link.attributes());
    }

    public boolean matchesText(String text) {
        return prefix ? text.startsWith(value) : text.equals(value);
    }

    public boolean matchesAny(List<Attribute> attributes) {
        for (Attribute attribute : attributes) {
            if (attribute.is(key) && attribute.matchable().stream().anyMatch(this::matchesText)) {
                return true;
            }
        }
        return false;
    }
}
