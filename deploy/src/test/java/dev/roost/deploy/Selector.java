package dev.roost.deploy;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A metric that a PromQL query reads.
 *
 * @param label one label that the query needs, as a scrape spells it; empty for none
 */
record Selector(String metric, String label) {
    private static final Pattern RANGE = Pattern.compile("\\[[^]]*]");
    private static final Pattern GROUPING = Pattern.compile("\\bby \\([^)]*\\)");
    private static final Pattern SELECTOR = Pattern.compile("\\b([a-zA-Z_]\\w*+)(?! ?\\()(?:\\{([^}]*)})?");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)[=!]~?\"([^\"]*)\"");
    private static final Set<String> PROMETHEUS_OWN = Set.of("and", "or", "unless", "up", "job", "instance");

    static List<Selector> in(String query) {
        String bare = GROUPING.matcher(RANGE.matcher(query).replaceAll("")).replaceAll("(");
        return SELECTOR.matcher(bare)
                .results()
                .filter(found -> !PROMETHEUS_OWN.contains(found.group(1)))
                .flatMap(found -> Stream.concat(Stream.of(""), labels(found.group(2)))
                        .map(label -> new Selector(found.group(1), label)))
                .toList();
    }

    private static Stream<String> labels(String matchers) {
        return MATCHER.matcher(matchers == null ? "" : matchers)
                .results()
                .filter(matcher -> !PROMETHEUS_OWN.contains(matcher.group(1)))
                .flatMap(matcher -> Splitter.on('|')
                        .splitToStream(matcher.group(2))
                        .map(value -> matcher.group(1) + "=\"" + value + "\""));
    }

    boolean isIn(String scrape) {
        return scrape.lines().anyMatch(line -> line.matches(Pattern.quote(metric) + "[ {].*") && line.contains(label));
    }
}
