package dev.roost.app.mqtt;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishResult;
import dev.roost.app.cli.Terminal;
import dev.roost.broker.StoredReading;
import dev.roost.broker.feed.Feed;
import dev.roost.broker.feed.StoredPosition;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers every reading at least once, in order: the position moves only past what the server has acknowledged. */
public final class MqttBridge implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MqttBridge.class);
    private static final long IDLE_MILLIS = 50;
    private static final long FIRST_RETRY_MILLIS = 250;
    private static final long LAST_RETRY_MILLIS = 30_000;

    private final RateLimiter saves = RateLimiter.create(1);
    private final RateLimiter lossReports = RateLimiter.create(1.0 / 60);
    private final Thread thread = new Thread(this::run, "roost-mqtt");
    private final MqttTarget target;
    private final String clientId;
    private final Feed feed;
    private final StoredPosition stored;
    private final BooleanSupplier onDuty;
    private volatile long delivered;
    private volatile Optional<String> problem = Optional.of("not connected yet");
    private long retryMillis = FIRST_RETRY_MILLIS;

    /**
     * How the bridge is doing. Both numbers may include readings of devices that were deleted since.
     *
     * @param problem empty while it delivers
     */
    public record Status(MqttAddress server, boolean onDuty, Optional<String> problem, long waiting, long dropped) {}

    public MqttBridge(MqttTarget target, Identity gateway, Feed feed, StoredPosition stored, BooleanSupplier onDuty) {
        this.onDuty = onDuty;
        this.target = target;
        // A server need not take an identifier of more than 23 letters and digits.
        clientId = "roost" + gateway.toString().substring(0, 18);
        this.feed = feed;
        this.stored = stored;
        delivered = stored.position();
        thread.setDaemon(true);
        thread.start();
    }

    /** The position from which the bridge would go on after a crash. */
    public long storedPosition() {
        return stored.position();
    }

    public Status status() {
        return new Status(
                target.address(),
                onDuty.getAsBoolean(),
                problem.filter(any -> onDuty.getAsBoolean()),
                Math.max(0, feed.end() - delivered),
                stored.dropped());
    }

    private void run() {
        try {
            while (true) {
                try {
                    awaitDuty();
                    skipExpired();
                    stored.advance(delivered);
                    deliverUntilFailure();
                } catch (IOException | RuntimeException e) {
                    report(Terminal.plain(String.valueOf(e.getMessage())));
                }
                Thread.sleep(retryMillis);
                retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
            }
        } catch (InterruptedException e) {
            try {
                stored.advance(delivered);
            } catch (CompletionException failure) {
                LOG.warn("The MQTT bridge will repeat its last readings: {}", failure.getMessage());
            }
        }
    }

    /** Of the gateways that share a database one delivers, and the others keep up with how far it is. */
    private void awaitDuty() throws InterruptedException {
        while (true) {
            boolean ready = onDuty.getAsBoolean();
            stored.reload();
            delivered = Math.max(delivered, stored.position());
            if (ready) {
                return;
            }
            Thread.sleep(FIRST_RETRY_MILLIS);
        }
    }

    private void deliverUntilFailure() throws IOException, InterruptedException {
        try (MqttConnection connection = new MqttConnection(target, clientId)) {
            while (onDuty.getAsBoolean()) {
                connection.requireOpen();
                if (feed.after(delivered, reading -> true) instanceof Feed.Batch batch) {
                    boolean idle = batch.through() == delivered;
                    deliver(batch, connection);
                    recover();
                    Thread.sleep(idle ? IDLE_MILLIS : 0);
                } else {
                    skipExpired();
                }
                if (saves.tryAcquire()) {
                    stored.advance(delivered);
                }
            }
        }
    }

    private void deliver(Feed.Batch batch, MqttConnection connection) throws IOException, InterruptedException {
        List<StoredReading> entries = batch.entries();
        // After a failure the first goes alone: if it is refused again, those behind it are not sent at every retry.
        int ahead = problem.isPresent() ? Math.min(1, entries.size()) : entries.size();
        List<CompletableFuture<Mqtt5PublishResult>> sent =
                entries.stream().limit(ahead).map(connection::publish).toList();
        for (int i = 0; i < ahead; i++) {
            MqttConnection.confirm(sent.get(i));
            delivered = entries.get(i).position();
        }
        if (ahead == entries.size()) {
            delivered = batch.through();
        }
    }

    private void skipExpired() {
        long oldest = feed.oldest();
        if (oldest > delivered) {
            stored.skip(delivered, oldest);
            delivered = oldest;
            if (lossReports.tryAcquire()) {
                LOG.error(
                        "Retention removed readings that the MQTT bridge had not delivered, up to {} in all: the database"
                                + " reached --retention-size, or the gateway ran without --mqtt-url",
                        stored.dropped());
            }
        }
    }

    private void report(String cause) {
        if (!problem.equals(Optional.of(cause))) {
            LOG.warn("The MQTT bridge cannot deliver to {}, and keeps trying: {}", target, cause);
        }
        problem = Optional.of(cause);
    }

    private void recover() {
        if (problem.isPresent()) {
            LOG.info("The MQTT bridge delivers to {}", target);
            problem = Optional.empty();
            retryMillis = FIRST_RETRY_MILLIS;
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(5));
    }
}
