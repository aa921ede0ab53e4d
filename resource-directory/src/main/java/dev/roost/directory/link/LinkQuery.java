package dev.roost.directory.link;

import com.google.common.math.LongMath;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ReservedNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The filters and the page of a request for links. All filters must match. */
public record LinkQuery(List<Criterion> criteria, long skip, long count) {
    private static final int MAX_CRITERIA = 16;
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,18}");

    public static LinkQuery parse(List<String> options) throws Refusal {
        List<Criterion> criteria = new ArrayList<>();
        Map<String, Long> paging = new HashMap<>();
        for (String option : options) {
            Attribute parameter = Attribute.fromQuery(option);
            if (parameter.is("page") || parameter.is("count")) {
                if (!DIGITS.matcher(parameter.text()).matches()
                        || paging.put(parameter.key(), Long.valueOf(parameter.text())) != null) {
                    throw new Refusal(Reason.MALFORMED, parameter.key() + " is one whole number from 0");
                }
            } else if (ReservedNames.contains(parameter.name()) && !parameter.is("pk-other")) {
                throw ReservedNames.refusal(parameter.name());
            } else if (!option.isEmpty()) {
                criteria.add(Criterion.of(parameter));
            }
        }
        if (criteria.size() > MAX_CRITERIA) {
            throw new Refusal(Reason.MALFORMED, "a query has at most 16 filters, not " + criteria.size());
        }
        if (paging.containsKey("page") && !paging.containsKey("count")) {
            throw new Refusal(Reason.MALFORMED, "page needs count");
        }
        long count = paging.getOrDefault("count", Long.MAX_VALUE);
        return new LinkQuery(
                List.copyOf(criteria), LongMath.saturatedMultiply(paging.getOrDefault("page", 0L), count), count);
    }

    public boolean matches(Link link) {
        return criteria.stream().allMatch(criterion -> criterion.matches(link));
    }
}
