package dev.roost.app.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.broker.feed.Feed;
import dev.roost.broker.log.ChainedLog;
import dev.roost.broker.log.ReadingLog;
import dev.roost.broker.retention.Retention;
import dev.roost.broker.sql.RetentionTables;
import dev.roost.registry.Details;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Enrollment;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class RetentionSuite extends StoreSuite {
    private static final Identity ONE = Identity.parse("11".repeat(16));
    private static final Identity TWO = Identity.parse("22".repeat(16));
    private static final Retention.Limits MONTH =
            new Retention.Limits(Optional.of(Duration.ofDays(30)), Optional.empty());

    private Database database;
    private final Turns<Identity> turns = new Turns<>("test", 1);
    private DeviceRegistry registry;
    private ReadingLog history;
    private long nanos;
    private long delivered = Long.MAX_VALUE;
    private Instant wallClock = Instant.parse("2026-03-01T00:00:00Z");

    @BeforeEach
    void open() {
        database = newDatabase();
        registry = new DeviceRegistry(database, turns, Enrollment.ALLOWLIST, Clock.systemUTC());
        registry.fleet().importAll(Map.of(ONE, Details.NONE, TWO, Details.NONE), false);
        history = new ChainedLog(database, registry);
    }

    @AfterEach
    void close() {
        turns.close();
        database.close();
    }

    @Test
    void oldReadingsGoButEachTopicKeepsItsLatestUntilItHasANewerOne() {
        Retention retention = start(MONTH);
        store(ONE, "/door", 1, 2);
        store(ONE, "/temp", 3, 1000);
        run(retention, Duration.ofMinutes(1));
        run(retention, Duration.ofDays(29));
        assertThat(sequences(ONE)).hasSize(1000);

        store(ONE, "/temp", 1001, 1002);
        run(retention, Duration.ofDays(1));
        assertThat(sequences(ONE)).containsExactly(2L, 1001L, 1002L);
        assertThat(history.latest(ONE, "/door")).isPresent();

        store(ONE, "/door", 1003, 1003);
        history.release(history.end());
        run(retention, Duration.ofSeconds(1));
        assertThat(sequences(ONE)).containsExactly(1001L, 1002L, 1003L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1970-01-01T00:00:00Z", "2099-01-01T00:00:00Z"})
    void aWrongWallClockNeitherShortensNorLengthensTheTime(Instant wrong) {
        Retention retention = start(MONTH);
        wallClock = wrong;
        store(ONE, "/temp", 1, 3);
        run(retention, Duration.ofMinutes(1));
        run(retention, Duration.ofDays(29));
        assertThat(sequences(ONE)).hasSize(3);
        run(retention, Duration.ofDays(1));
        assertThat(sequences(ONE)).containsExactly(3L);
    }

    @Test
    void ageAddsUpOverRestarts() {
        Retention first = start(MONTH);
        store(ONE, "/temp", 1, 3);
        run(first, Duration.ofMinutes(1));
        nanos += Duration.ofDays(20).toNanos();
        first.finish();

        nanos = -12_345;
        Retention second = start(MONTH);
        run(second, Duration.ofDays(9));
        assertThat(sequences(ONE)).hasSize(3);
        run(second, Duration.ofDays(1));
        assertThat(sequences(ONE)).containsExactly(3L);
    }

    @Test
    void whatIsNotYetDeliveredDoesNotExpire() {
        Retention retention = start(MONTH);
        store(ONE, "/temp", 1, 5);
        delivered = 2;
        run(retention, Duration.ofMinutes(1));
        run(retention, Duration.ofDays(300));
        assertThat(sequences(ONE)).containsExactly(3L, 4L, 5L);
    }

    @Test
    void theSizeLimitTakesTheOldestAndTheFeedSaysSo() {
        Retention retention = start(new Retention.Limits(Optional.empty(), Optional.of(1_000_000L)));
        store(ONE, "/temp", 1, 20_000);
        delivered = 0;
        run(retention, Duration.ZERO);

        assertThat(database.read(RetentionTables::usedBytes)).isBetween(900_000L, 1_000_000L);
        List<Long> left = sequences(ONE);
        long gone = 20_000L - left.size();
        assertThat(left).startsWith(gone + 1).endsWith(20_000L);
        Feed feed = new Feed(database, history, Clock.systemUTC());
        assertThat(feed.after(gone - 1, reading -> true)).isEqualTo(new Feed.Expired(gone));
        assertThat(((Feed.Batch) feed.after(gone, reading -> true))
                        .entries()
                        .get(0)
                        .sequence())
                .isEqualTo(gone + 1);
    }

    @Test
    void aDeletedDevicesReadingsVanishAtOnceAndItsLaterOnesStay() {
        store(ONE, "/temp", 1, 1000);
        store(TWO, "/temp", 1, 1);
        registry.fleet().delete(ONE).join();
        assertThat(sequences(ONE)).isEmpty();
        assertThat(history.latest(ONE, "/temp")).isEmpty();
        assertThat(((Feed.Batch) new Feed(database, history, Clock.systemUTC()).after(0, reading -> true)).entries())
                .extracting(StoredReading::identity)
                .containsExactly(TWO);

        registry.fleet().authorize(ONE, Details.NONE).join();
        store(ONE, "/temp", 1001, 1001);
        run(start(MONTH), Duration.ZERO);
        assertThat(sequences(ONE)).containsExactly(1001L);
        List<Long> rows = database.read(sql -> sql.list("SELECT id FROM readings", Row::number));
        assertThat(rows).containsExactlyInAnyOrder(1001L, 1002L);
        assertThat(database.read(RetentionTables::anyDeleted)).isEmpty();
    }

    private Retention start(Retention.Limits limits) {
        return new Retention(database, history, limits, () -> delivered, new Ticker() {
            @Override
            public long read() {
                return nanos;
            }
        });
    }

    private void run(Retention retention, Duration later) {
        nanos += later.toNanos();
        retention.runRound();
    }

    private void store(Identity device, String path, long first, long last) {
        LongStream.rangeClosed(first, last)
                .mapToObj(number -> history.append(new ReadingLog.Entry(
                        StoredReading.signed(device, path, number, wallClock, 18, new byte[100]),
                        Counter.of(number, new byte[16]))))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private List<Long> sequences(Identity device) {
        return history
                .after(
                        new Selection(
                                device, Optional.empty(), Optional.empty(), Optional.empty(), Selection.Order.OLDEST),
                        0,
                        100_000)
                .stream()
                .map(StoredReading::sequence)
                .toList();
    }
}
