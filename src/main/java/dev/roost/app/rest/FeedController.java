package dev.roost.app.rest;

import dev.roost.app.history.ReadingJson;
import dev.roost.broker.StoredReading;
import dev.roost.broker.feed.Cursor;
import dev.roost.broker.feed.Feed;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Header;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.reactivestreams.Publisher;

/** The feed of accepted readings. */
@Controller("/api/v1/feed")
@ExecuteOn(TaskExecutors.BLOCKING)
final class FeedController {
    static final int CONSUMERS = 100;

    private final Streams streams = new Streams(
            "feed", CONSUMERS, "the feed already has " + CONSUMERS + " consumers; close one, or try again later");
    private final Feed feed;
    private final DeviceRegistry registry;
    private final Clock clock;

    FeedController(Feed feed, DeviceRegistry registry, Clock clock) {
        this.feed = feed;
        this.registry = registry;
        this.clock = clock;
    }

    /** Stream accepted readings as server-sent events, from now or after Last-Event-ID. */
    @Get(produces = MediaType.TEXT_EVENT_STREAM, headRoute = false)
    HttpResponse<Publisher<byte[]>> follow(
            HttpRequest<?> request,
            @Header(value = "Last-Event-ID", defaultValue = "") String lastEventId,
            @QueryValue(defaultValue = "") String after,
            @QueryValue(defaultValue = "") List<String> identity,
            @QueryValue(defaultValue = "") List<String> topic,
            @QueryValue(defaultValue = "") String signed) {
        Predicate<StoredReading> wanted = filter(identity, topic);
        boolean originals = ReadingInputs.signed(signed);
        Start start = start(lastEventId.isEmpty() ? after : lastEventId);
        FeedEvents events = new FeedEvents(
                feed,
                start.position(),
                start.greeting(),
                wanted,
                reading -> ReadingJson.of(
                        reading, originals ? registry.find(reading.identity()).map(Device::key) : Optional.empty()),
                clock);
        return HttpResponse.ok(streams.open(Caller.of(request), events))
                .contentType(MediaType.TEXT_EVENT_STREAM)
                .header("Cache-Control", "no-store")
                // Otherwise nginx holds events back until its buffer is full.
                .header("X-Accel-Buffering", "no");
    }

    private static Predicate<StoredReading> filter(List<String> identity, List<String> topic) {
        Set<Identity> devices =
                ReadingInputs.each(identity).map(Inputs::identity).collect(Collectors.toSet());
        List<ReadingInputs.TopicName> topics =
                ReadingInputs.each(topic).map(ReadingInputs::topic).toList();
        return reading -> (devices.isEmpty() || devices.contains(reading.identity()))
                && (topics.isEmpty() || topics.stream().anyMatch(name -> name.matches(reading)));
    }

    private record Start(long position, String greeting) {}

    private Start start(String id) {
        if (id.isEmpty()) {
            return new Start(feed.end(), "from now");
        }
        if (id.equals("oldest")) {
            return new Start(feed.oldest(), "from the oldest reading");
        }
        Cursor cursor = Cursor.parse(id)
                .orElseThrow(() -> Problem.badRequest(
                        "the feed starts after the id of an event, or at 'oldest', not " + Quote.of(id)));
        long position = feed.resume(cursor);
        if (position < feed.oldest()) {
            throw new Problem(
                    HttpStatus.GONE,
                    "retention has removed readings after " + cursor
                            + "; to go on with what is left, ask for after=oldest without Last-Event-ID");
        }
        return new Start(
                position,
                position == cursor.position()
                        ? "resumed"
                        : "this database was restored or replaced, and never reached " + cursor
                                + "; all that it has stored since then follows");
    }

    @PreDestroy
    void close() {
        streams.close();
    }
}
