package dev.roost.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a registration or an update (RFC 9176, section 5).
 *
 * @param extras all the others, which become attributes of the endpoint
 */
public record RegistrationQuery(
        Optional<String> endpoint,
        Optional<String> sector,
        OptionalLong lifetime,
        Optional<String> base,
        List<Attribute> extras) {
    public static final long DEFAULT_LIFETIME = 90_000;

    private static final long MAX_LIFETIME = (1L << 32) - 1;
    private static final int MAX_PARAMETERS = 64;
    private static final int MAX_NAME_BYTES = 63;
    private static final Set<String> SINGLE = Set.of("ep", "d", "lt", "base");
    private static final Set<String> FOR_LOOKUPS = Set.of("page", "count", "href", "anchor");
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,18}");

    public static RegistrationQuery parse(List<String> options) throws Refusal {
        if (options.size() > MAX_PARAMETERS) {
            throw new Refusal(Reason.TOO_LARGE, "a registration has at most 64 parameters, not " + options.size());
        }
        Map<String, String> known = new HashMap<>();
        List<Attribute> extras = new ArrayList<>();
        for (String option : options) {
            if (option.isEmpty()) {
                continue;
            }
            Attribute parameter = Attribute.fromQuery(option);
            check(parameter);
            if (!SINGLE.contains(parameter.key())) {
                extras.add(parameter);
            } else if (known.put(parameter.key(), parameter.text()) != null) {
                throw malformed(parameter.key() + " is given twice");
            }
        }
        return new RegistrationQuery(
                name(known, "ep"),
                name(known, "d"),
                lifetime(known.get("lt")),
                Optional.ofNullable(known.get("base")),
                List.copyOf(extras));
    }

    private static void check(Attribute parameter) throws Refusal {
        if (!LinkParser.isName(parameter.name())) {
            throw malformed(Quote.of(parameter.name()) + " cannot be a parameter's name");
        }
        if (!LinkParser.isValue(parameter.text())) {
            throw malformed(Quote.of(parameter.name()) + " has a control character");
        }
        if (FOR_LOOKUPS.contains(parameter.key())) {
            throw malformed(parameter.key() + " belongs to lookups, not to a registration's query");
        }
    }

    private static Optional<String> name(Map<String, String> known, String key) throws Refusal {
        String name = known.get(key);
        if (name != null && name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw malformed(key + " has more than 63 bytes");
        }
        if (key.equals("ep") && "".equals(name)) {
            throw malformed("ep is empty");
        }
        return Optional.ofNullable(name).filter(text -> !text.isEmpty());
    }

    private static OptionalLong lifetime(@Nullable String text) throws Refusal {
        if (text == null) {
            return OptionalLong.empty();
        }
        long seconds = DIGITS.matcher(text).matches() ? Long.parseLong(text) : 0;
        if (seconds < 1 || seconds > MAX_LIFETIME) {
            throw malformed("lt is a number of seconds from 1 to 4294967295, not " + Quote.of(text));
        }
        return OptionalLong.of(seconds);
    }

    private static Refusal malformed(String explanation) {
        return new Refusal(Reason.MALFORMED, explanation);
    }

    /** The parameters after an update: each name that is given replaces all of its values. */
    public static List<Attribute> merge(List<Attribute> old, List<Attribute> given) throws Refusal {
        Set<String> replaced = given.stream().map(Attribute::key).collect(Collectors.toSet());
        List<Attribute> merged = Stream.concat(
                        old.stream().filter(attribute -> !replaced.contains(attribute.key())), given.stream())
                .toList();
        if (merged.size() > MAX_PARAMETERS) {
            throw new Refusal(Reason.TOO_LARGE, "a registration has at most 64 parameters, not " + merged.size());
        }
        return merged;
    }

    /** About as much as a message of this many bytes weighs while it waits. */
    public int weight() {
        return Math.toIntExact(Registration.weigh(extras, List.of()) / 4);
    }
}
