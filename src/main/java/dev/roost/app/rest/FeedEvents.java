package dev.roost.app.rest;

import dev.roost.broker.StoredReading;
import dev.roost.broker.feed.Feed;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One consumer's server-sent events. */
final class FeedEvents implements Supplier<Streams.Step> {
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(15);
    private static final int PIECE_CHARACTERS = 128 * 1024;

    private final Feed feed;
    private final Predicate<StoredReading> wanted;
    private final Function<StoredReading, String> json;
    private final Clock clock;
    private Optional<String> greeting;
    private long position;
    private Instant spokeAt;
    private boolean overtaken;

    FeedEvents(
            Feed feed,
            long position,
            String greeting,
            Predicate<StoredReading> wanted,
            Function<StoredReading, String> json,
            Clock clock) {
        this.feed = feed;
        this.position = position;
        this.greeting = Optional.of(greeting);
        this.wanted = wanted;
        this.json = json;
        this.clock = clock;
        spokeAt = clock.instant();
    }

    @Override
    public Streams.Step get() {
        if (greeting.isPresent()) {
            Streams.Step first = comment(greeting.get());
            greeting = Optional.empty();
            return first;
        }
        if (overtaken) {
            return Streams.Silence.END;
        }
        if (!(feed.after(position, wanted) instanceof Feed.Batch batch)) {
            overtaken = true;
            return comment("retention has removed readings that this stream had not reached");
        }
        if (!batch.entries().isEmpty()) {
            return events(batch);
        }
        boolean moved = batch.through() > position;
        position = batch.through();
        if (Duration.between(spokeAt, clock.instant()).abs().compareTo(KEEP_ALIVE) >= 0) {
            return comment("keep-alive");
        }
        return moved && position < feed.end() ? say("") : Streams.Silence.WAIT;
    }

    private Streams.Step events(Feed.Batch batch) {
        StringBuilder text = new StringBuilder();
        for (StoredReading entry : batch.entries()) {
            position = entry.position();
            text.append("id: " + feed.cursor(position) + "\ndata: " + json.apply(entry) + "\n\n");
            if (text.length() > PIECE_CHARACTERS) {
                return say(text.toString());
            }
        }
        position = batch.through();
        return say(text.toString());
    }

    /** An id without data is no event, but lets a consumer resume that has had none, or none for long. */
    private Streams.Step comment(String text) {
        return say(": " + text + "\nid: " + feed.cursor(position) + "\n\n");
    }

    private Streams.Step say(String text) {
        if (!text.isEmpty()) {
            spokeAt = clock.instant();
        }
        return new Streams.Piece(text);
    }
}
