package dev.roost.app.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.broker.log.ChainedLog;
import dev.roost.broker.log.ReadingLog;
import dev.roost.broker.retention.Retention;
import dev.roost.broker.sql.ChainTables;
import dev.roost.registry.Details;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Enrollment;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class LogSuite extends StoreSuite {
    private static final List<Identity> DEVICES = Stream.of("11", "22", "ee")
            .map(digits -> Identity.parse(digits.repeat(16)))
            .toList();
    private static final Identity ONE = DEVICES.get(0);
    private static final List<String> PATHS = List.of("/a", "/a", "/a", "/b", "/rare");

    /** A log, and a list for each device that does the same in the plainest way. */
    private final class World implements AutoCloseable {

        final Database database = newDatabase();
        final Turns<Identity> turns = new Turns<>("test", 1);
        final Map<Identity, List<StoredReading>> model = new HashMap<>();
        final Map<Identity, Long> last = new HashMap<>();
        DeviceRegistry registry;
        ChainedLog log;
        long end;

        World() {
            restart();
            for (Identity device : DEVICES) {
                registry.fleet().authorize(device, Details.NONE).join();
                model.put(device, new ArrayList<>());
                last.put(device, 0L);
            }
        }

        void restart() {
            registry = new DeviceRegistry(database, turns, Enrollment.ALLOWLIST, Clock.systemUTC());
            log = new ChainedLog(database, registry);
        }

        CompletableFuture<ReadingLog.Appended> append(Identity device, String path, long sequence) {
            StoredReading reading =
                    StoredReading.signed(device, path, sequence, Instant.ofEpochMilli(sequence), 18, new byte[1]);
            model.get(device).add(reading.at(++end));
            last.put(device, sequence);
            return log.append(new ReadingLog.Entry(reading, counter(sequence)));
        }

        void deleteAndAdmitAgain(Identity device) {
            registry.fleet().delete(device).join();
            registry.fleet().authorize(device, Details.NONE).join();
            model.get(device).clear();
        }

        @Override
        public void close() {
            turns.close();
            database.close();
        }
    }

    private static Counter counter(long sequence) {
        return Counter.of(sequence, Longs.toByteArray(sequence));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 8387})
    void pagesAndCountersAreThoseOfAPlainListThroughCheckpointsRestartsAndDeletions(long seed) {
        Random random = new Random(seed);
        try (World world = new World()) {
            Retention.Limits forever = new Retention.Limits(Optional.empty(), Optional.empty());
            for (int step = 0; step < 60; step++) {
                Identity device = DEVICES.get(random.nextInt(DEVICES.size()));
                switch (random.nextInt(12)) {
                    case 0, 1 -> world.restart();
                    case 2 -> world.log.release(world.log.end());
                    case 3 -> world.deleteAndAdmitAgain(device);
                    case 4 ->
                        new Retention(world.database, world.log, forever, () -> 0, Ticker.systemTicker()).runRound();
                    default ->
                        Stream.generate(() -> world.append(
                                        device,
                                        PATHS.get(random.nextInt(PATHS.size())),
                                        world.last.get(device) + 1 + random.nextInt(3)))
                                .limit(random.nextInt(120))
                                .toList()
                                .forEach(CompletableFuture::join);
                }
                DEVICES.forEach(each -> compare(world, each, random));
            }
            new Retention(world.database, world.log, forever, () -> 0, Ticker.systemTicker()).runRound();
            Optional<Long> rows = world.database.read(sql -> sql.find("SELECT count(*) FROM readings", Row::number));
            assertThat(rows)
                    .contains(
                            world.model.values().stream().mapToLong(List::size).sum());
        }
    }

    private static void compare(World world, Identity device, Random random) {
        long last = world.last.get(device);
        boolean newest = random.nextBoolean();
        long after = random.nextBoolean() ? 0 : random.nextLong(world.end + 2);
        int limit = 1 + random.nextInt(200);
        Optional<String> path = Optional.of("/rare").filter(any -> random.nextInt(3) == 0);
        Optional<Instant> from = Optional.of(Instant.ofEpochMilli(last / 2)).filter(any -> random.nextInt(3) == 0);
        List<StoredReading> all = world.model.get(device);

        assertThat(world.log.after(
                        new Selection(
                                device,
                                path,
                                from,
                                Optional.empty(),
                                newest ? Selection.Order.NEWEST : Selection.Order.OLDEST),
                        after,
                        limit))
                .extracting(StoredReading::sequence)
                .isEqualTo((newest ? Lists.reverse(all) : all)
                        .stream()
                                .filter(reading -> after == 0
                                        || (newest ? reading.position() < after : reading.position() > after))
                                .filter(reading ->
                                        path.map(reading.path()::equals).orElse(true))
                                .filter(reading -> from.map(
                                                time -> !reading.receivedAt().isBefore(time))
                                        .orElse(true))
                                .map(StoredReading::sequence)
                                .limit(limit)
                                .toList());
        assertThat(world.log.latest(device, "/b").map(StoredReading::sequence))
                .isEqualTo(Lists.reverse(all).stream()
                        .filter(reading -> reading.path().equals("/b"))
                        .findFirst()
                        .map(StoredReading::sequence));
        assertThat(world.registry.find(device).orElseThrow().counter())
                .isEqualTo(last == 0 ? Counter.START : counter(last));
    }

    @Test
    void aCommitThatReachedTheDiskUnreportedIsFoundAndNotStoredAgain() {
        try (World world = new World()) {
            ChainedLog unaware = world.log;
            DeviceRegistry itsRegistry = world.registry;
            List<Long> announced = new CopyOnWriteArrayList<>();
            unaware.onReading(reading -> announced.add(reading.sequence()));
            world.restart();
            world.append(ONE, "/a", 5).join();
            world.log = unaware;

            assertThat(world.append(ONE, "/a", 5).join()).isEqualTo(ReadingLog.Appended.BEHIND);
            assertThat(itsRegistry.find(ONE).orElseThrow().counter()).isEqualTo(counter(5));
            assertThat(world.append(ONE, "/a", 6).join()).isEqualTo(ReadingLog.Appended.STORED);
            assertThat(announced).containsExactly(5L, 6L);
        }
    }

    @Test
    void aStartReplaysALogThatIsLongerThanWhatIsReadAtOnce() {
        try (World world = new World()) {
            LongStream.rangeClosed(1, 9000)
                    .mapToObj(number ->
                            world.append(DEVICES.get((int) (number % 3)), number % 1000 == 1 ? "/b" : "/a", number))
                    .toList()
                    .forEach(CompletableFuture::join);
            world.restart();

            Random random = new Random(1);
            DEVICES.forEach(device -> compare(world, device, random));
        }
    }

    @Test
    void aCheckpointInTheTransactionOfADeletionKeepsNoPointerOfThatDevice() {
        try (World world = new World()) {
            Identity other = DEVICES.get(1);
            world.append(ONE, "/a", 1).join();
            world.append(other, "/a", 1).join();

            Database.await(world.database.write(sql -> {
                ChainTables.hide(sql, ONE, 1);
                ChainTables.saveLatest(
                        sql, List.of(new ChainTables.Pointer(ONE, "/a", 1), new ChainTables.Pointer(other, "/a", 2)));
                return true;
            }));

            List<Long> kept = world.database.read(sql -> sql.list("SELECT position FROM latest_readings", Row::number));
            assertThat(kept).containsExactly(2L);
        }
    }

    @Test
    void aDeviceThatKeepsInventingTopicsHoldsABoundedNumberOfPointers() {
        try (World world = new World()) {
            for (int round = 0; round < 3; round++) {
                LongStream.rangeClosed(round * 200L + 1, round * 200L + 200)
                        .mapToObj(number -> world.append(ONE, "/t" + number, number))
                        .toList()
                        .forEach(CompletableFuture::join);
                world.log.release(world.log.end());
            }
            world.restart();

            Optional<Long> rows =
                    world.database.read(sql -> sql.find("SELECT count(*) FROM latest_readings", Row::number));
            assertThat(rows).contains(256L);
            assertThat(world.log.latest(ONE, "/t600")).isPresent();
        }
    }
}
