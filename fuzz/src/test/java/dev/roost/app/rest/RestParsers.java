package dev.roost.app.rest;

import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.NOW;
import static dev.roost.fuzz.Samples.READING;
import static dev.roost.fuzz.Samples.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.broker.Selection;
import dev.roost.fuzz.Parser;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/** The REST API's bodies and query parameters. */
public final class RestParsers {
    private RestParsers() {}

    public static List<Parser> all() {
        return List.of(
                Parser.ofBytes(
                        "admission",
                        Problem.class,
                        Admission::read,
                        utf8("{\"identity\":\"" + KEY.identity() + "\",\"name\":\"Hall\",\"location\":null}")),
                Parser.ofText(
                        "limit",
                        Problem.class,
                        text -> assertThat(Inputs.limit(text)).isBetween(1, 1000),
                        "100"),
                Parser.ofText("topic parameter", Problem.class, text -> select(text, ""), "temp", READING.target()),
                Parser.ofText(
                        "time parameter",
                        Problem.class,
                        RestParsers::time,
                        "2026-03-01T08:00:00.5 01:00",
                        "2026-03-01",
                        "24h"));
    }

    private static Selection select(String topic, String from) {
        return ReadingInputs.selection(KEY.identity(), topic, from, "", "", Clock.fixed(NOW, ZoneOffset.UTC));
    }

    /** The database holds times as milliseconds. */
    private static void time(String text) {
        assertThat(select("", text).from().map(Instant::toEpochMilli).isPresent())
                .isEqualTo(!text.isBlank());
    }
}
