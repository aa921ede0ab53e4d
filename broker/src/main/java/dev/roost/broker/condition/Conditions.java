package dev.roost.broker.condition;

import static java.util.Objects.requireNonNull;

import dev.roost.directory.link.Attribute;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.ReservedNames;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an observer has asked for in its query. With no condition on the value, every new value is news.
 *
 * @param edge the value to which a boolean must turn
 */
public record Conditions(
        @Nullable BigDecimal greaterThan,
        @Nullable BigDecimal lessThan,
        @Nullable BigDecimal step,
        boolean band,
        @Nullable Boolean edge,
        Duration minPeriod,
        Optional<Duration> maxPeriod,
        boolean confirmable) {
    private static final Set<String> KNOWN =
            Set.of("c.gt", "c.lt", "c.st", "c.band", "c.edge", "c.pmin", "c.pmax", "c.epmin", "c.epmax", "c.con");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(?:[0-9]{1,30}(?:\\.[0-9]{0,30})?|\\.[0-9]{1,30})");
    private static final Duration SHORTEST_MAX_PERIOD = Duration.ofSeconds(1);
    private static final BigDecimal LONGEST_SECONDS = BigDecimal.valueOf(Integer.MAX_VALUE);

    /** Parameters that do not start with {@code c.} are ignored. */
    public static Conditions parse(List<String> query) throws Refusal {
        Map<String, String> given = new HashMap<>();
        for (String option : query) {
            Attribute parameter = Attribute.fromQuery(option);
            if (ReservedNames.contains(parameter.name())) {
                throw ReservedNames.refusal(parameter.name());
            }
            if (parameter.key().startsWith("c.")
                    && (!KNOWN.contains(parameter.key()) || given.put(parameter.key(), parameter.text()) != null)) {
                throw malformed(Quote.of(parameter.name()) + " is not a known condition, or is given twice");
            }
        }
        BigDecimal minPeriod = positive(given, "c.pmin");
        BigDecimal maxPeriod = positive(given, "c.pmax");
        if (minPeriod != null && maxPeriod != null && maxPeriod.compareTo(minPeriod) < 0) {
            throw malformed("c.pmax cannot be below c.pmin");
        }
        // Every value is tested as it comes, which meets any pair of these.
        BigDecimal minEvaluation = positive(given, "c.epmin");
        BigDecimal maxEvaluation = positive(given, "c.epmax");
        if (minEvaluation != null && maxEvaluation != null && maxEvaluation.compareTo(minEvaluation) <= 0) {
            throw malformed("c.epmax must be above c.epmin");
        }
        boolean band = given.containsKey("c.band");
        if (band && !given.containsKey("c.gt") && !given.containsKey("c.lt")) {
            throw malformed("c.band needs c.gt or c.lt");
        }
        return new Conditions(
                decimal(given, "c.gt"),
                decimal(given, "c.lt"),
                positive(given, "c.st"),
                band,
                flag(given, "c.edge"),
                duration(minPeriod).orElse(Duration.ZERO),
                duration(maxPeriod),
                Boolean.TRUE.equals(flag(given, "c.con")));
    }

    public boolean testsValue() {
        return testsNumber() || edge != null;
    }

    /** Whether one request would order a flood, which could be aimed at someone else's address. */
    public boolean asksTooOften() {
        return maxPeriod
                .filter(period -> period.compareTo(SHORTEST_MAX_PERIOD) < 0)
                .isPresent();
    }

    public boolean isTimed() {
        return !minPeriod.isZero() || maxPeriod.isPresent();
    }

    /** Refuses conditions that cannot apply to a topic with this kind of value. */
    public void requireFit(Sample sample) throws Refusal {
        if (testsNumber() && !(sample instanceof Sample.Numeric)) {
            throw malformed("c.gt, c.lt and c.st need a topic whose value is one number");
        }
        if (edge != null && !(sample instanceof Sample.Flag)) {
            throw malformed("c.edge needs a topic whose value is true or false");
        }
    }

    /** Whether a value is news, given the one last reported and the one just before it. A change of kind always is. */
    boolean isNews(Sample reported, Sample previous, Sample current) {
        if (testsNumber() && reported instanceof Sample.Numeric before && current instanceof Sample.Numeric now) {
            boolean stepped =
                    step != null && now.number().subtract(before.number()).abs().compareTo(step) >= 0;
            return stepped || (band ? isInBand(now.number()) : crosses(before.number(), now.number()));
        }
        if (edge != null && current instanceof Sample.Flag now) {
            return now.flag() == edge && !current.equals(previous);
        }
        return true;
    }

    private boolean testsNumber() {
        return greaterThan != null || lessThan != null || step != null;
    }

    private boolean crosses(BigDecimal before, BigDecimal now) {
        return (greaterThan != null && (before.compareTo(greaterThan) > 0) != (now.compareTo(greaterThan) > 0))
                || (lessThan != null && (before.compareTo(lessThan) < 0) != (now.compareTo(lessThan) < 0));
    }

    /** The draft's four cases. Alone, c.lt is the band's minimum and c.gt its maximum. */
    private boolean isInBand(BigDecimal value) {
        if (greaterThan == null) {
            return value.compareTo(requireNonNull(lessThan)) >= 0;
        }
        if (lessThan == null) {
            return value.compareTo(greaterThan) <= 0;
        }
        if (greaterThan.compareTo(lessThan) <= 0) {
            return value.compareTo(greaterThan) >= 0 && value.compareTo(lessThan) <= 0;
        }
        return value.compareTo(greaterThan) > 0 || value.compareTo(lessThan) < 0;
    }

    private static @Nullable BigDecimal decimal(Map<String, String> given, String name) throws Refusal {
        String text = given.get(name);
        if (text != null && !DECIMAL.matcher(text).matches()) {
            throw malformed(name + " is a decimal number, not " + Quote.of(text));
        }
        return text == null ? null : new BigDecimal(text);
    }

    private static @Nullable BigDecimal positive(Map<String, String> given, String name) throws Refusal {
        BigDecimal number = decimal(given, name);
        if (number != null && number.signum() <= 0) {
            throw malformed(name + " must be above zero");
        }
        return number;
    }

    private static @Nullable Boolean flag(Map<String, String> given, String name) throws Refusal {
        String text = given.get(name);
        if (text == null) {
            return null;
        }
        return switch (text) {
            case "1", "true" -> true;
            case "0", "false" -> false;
            default -> throw malformed(name + " is 0, 1, false or true");
        };
    }

    private static Optional<Duration> duration(@Nullable BigDecimal seconds) {
        return Optional.ofNullable(seconds)
                .map(given -> Duration.ofMillis(given.min(LONGEST_SECONDS)
                        .movePointRight(3)
                        .setScale(0, RoundingMode.CEILING)
                        .longValue()));
    }

    private static Refusal malformed(String explanation) {
        return new Refusal(Reason.MALFORMED, explanation);
    }
}
