package dev.roost.app.rest;

import com.google.common.base.Splitter;
import dev.roost.app.cli.Durations;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the query parameters that choose readings. */
final class ReadingInputs {
    private static final Pattern LONG_PATH = Pattern.compile("/?ps/data/([^/]{32,})(/.*)");
    // A + that is not percent-encoded arrives as a space.
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d[\\d:.]*)(Z|[-+ ]\\d\\d(?::?\\d\\d)?))?",
            Pattern.CASE_INSENSITIVE);

    private ReadingInputs() {}

    /** A topic's path at one device, or at any. */
    record TopicName(Optional<Identity> identity, String path) {
        boolean matches(StoredReading reading) {
            return path.equals(reading.path())
                    && identity.map(reading.identity()::equals).orElse(true);
        }
    }

    static TopicName topic(String text) {
        Matcher whole = LONG_PATH.matcher(text);
        TopicName name = whole.matches()
                ? new TopicName(Optional.of(Inputs.identity(whole.group(1))), whole.group(2))
                : new TopicName(Optional.empty(), text.startsWith("/") ? text : "/" + text);
        if (!TopicPaths.isValid(name.path())) {
            throw Problem.badRequest(
                    "topic is a path such as /temp or /ps/data/<identity>/temp, not " + Quote.of(text));
        }
        return name;
    }

    static Selection selection(Identity device, String topic, String from, String to, String order, Clock clock) {
        Optional<TopicName> name = given(topic).map(ReadingInputs::topic);
        if (!name.flatMap(TopicName::identity).orElse(device).equals(device)) {
            throw Problem.badRequest("that topic belongs to another device than " + device);
        }
        Optional<Instant> start = given(from).map(text -> time("from", text, clock));
        Optional<Instant> end = given(to).map(text -> time("to", text, clock));
        if (start.isPresent() && end.isPresent() && !start.get().isBefore(end.get())) {
            throw Problem.badRequest("from must be before to, which is the first moment that is left out");
        }
        return new Selection(device, name.map(TopicName::path), start, end, order(order));
    }

    static boolean signed(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "", "false" -> false;
            default -> throw Problem.badRequest("signed is true or false, not " + Quote.of(text));
        };
    }

    /** The values of a parameter that may be repeated, or hold several with commas between them. */
    static Stream<String> each(List<String> values) {
        return values.stream().flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream);
    }

    private static Selection.Order order(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "", "oldest" -> Selection.Order.OLDEST;
            case "newest" -> Selection.Order.NEWEST;
            default -> throw Problem.badRequest("order is oldest or newest, not " + Quote.of(text));
        };
    }

    private static Instant time(String name, String text, Clock clock) {
        Matcher form = TIME.matcher(text.toUpperCase(Locale.ROOT));
        try {
            if (!form.matches()) {
                return clock.instant().minus(Durations.parse(text));
            }
            LocalDate date = LocalDate.parse(form.group(1));
            return form.group(2) == null
                    ? date.atStartOfDay().toInstant(ZoneOffset.UTC)
                    : date.atTime(LocalTime.parse(form.group(2)))
                            .toInstant(ZoneOffset.of(form.group(3).replace(' ', '+')));
        } catch (DateTimeException | IllegalArgumentException e) {
            throw Problem.badRequest(
                    name + " is a time with its offset (2026-03-01T08:00:00Z), a date in UTC (2026-03-01)"
                            + " or a time ago (24h), not " + Quote.of(text));
        }
    }

    private static Optional<String> given(String text) {
        return Optional.of(text.strip()).filter(value -> !value.isEmpty());
    }
}
