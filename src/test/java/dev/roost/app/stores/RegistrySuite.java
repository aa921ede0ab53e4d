package dev.roost.app.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import dev.roost.registry.Candidate;
import dev.roost.registry.Details;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.DeviceState;
import dev.roost.registry.Enrollment;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.store.StoreException;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

abstract class RegistrySuite extends StoreSuite {
    private final Turns<Identity> turns = new Turns<>("test", 2);
    private Database database;
    private DeviceRegistry registry;

    @BeforeEach
    void open() {
        database = newDatabase();
        registry = reopen(Enrollment.ALLOWLIST);
    }

    @AfterEach
    void close() {
        turns.close();
        database.close();
    }

    private DeviceRegistry reopen(Enrollment enrollment) {
        return new DeviceRegistry(database, turns, enrollment, Clock.systemUTC());
    }

    private static DeviceKey newKey() {
        return DeviceKey.restore(
                SigningKey.generate(Curve.ED25519).publicPoint().encode(), new byte[0]);
    }

    private static CompletableFuture<Optional<String>> accept(
            DeviceRegistry registry, DeviceKey key, long sequence, int fingerprint) throws Refusal {
        return registry.accept(
                registry.admit(key, Optional.empty()).orElseThrow(),
                key,
                Counter.of(sequence, new byte[] {(byte) fingerprint}),
                Instant.now(),
                sql -> "stored");
    }

    @Test
    void theDatabaseIsTheFinalJudgeOfACounter() throws Refusal {
        DeviceKey key = newKey();
        registry.fleet().authorize(key.identity(), Details.NONE).join();
        assertThat(accept(registry, key, 1, 1).join()).contains("stored");
        DeviceRegistry stale = reopen(Enrollment.ALLOWLIST);
        assertThat(accept(registry, key, 5, 5).join()).contains("stored");

        assertThatThrownBy(accept(stale, key, 4, 4)::join).hasMessageContaining("replay: the number must be above 5");
        assertThatThrownBy(accept(stale, key, 5, 6)::join).hasMessageContaining("replay");
        assertThat(accept(stale, key, 5, 5).join())
                .as("the same message is a repeat")
                .isEmpty();
        assertThat(stale.find(key.identity()).orElseThrow().counter().sequence())
                .isEqualTo(5);
    }

    @Test
    void aCounterMovesOnlyTogetherWithItsEffect() throws Refusal {
        DeviceKey key = newKey();
        registry.fleet().authorize(key.identity(), Details.NONE).join();
        accept(registry, key, 1, 1).join();

        var failing = registry.accept(
                registry.admit(key, Optional.empty()).orElseThrow(),
                key,
                Counter.of(2, new byte[1]),
                Instant.now(),
                sql -> sql.update("INSERT INTO nowhere VALUES (1)"));
        assertThatThrownBy(failing::join).hasCauseInstanceOf(StoreException.class);
        assertThat(registry.find(key.identity()).orElseThrow().counter().sequence())
                .isEqualTo(1);
        assertThat(reopen(Enrollment.ALLOWLIST)
                        .find(key.identity())
                        .orElseThrow()
                        .counter()
                        .sequence())
                .isEqualTo(1);
    }

    @Test
    void revokingAndAuthorizingAgainKeepsTheCounterAndTheDetails() throws Refusal {
        DeviceKey key = newKey();
        assertThat(registry.fleet()
                        .authorize(key.identity(), new Details("pump", "cellar"))
                        .join())
                .isTrue();
        accept(registry, key, 70, 1).join();
        assertThat(registry.fleet().revoke(key.identity()).join()).isTrue();
        assertThatThrownBy(() -> reopen(new Enrollment(10)).admit(key, Optional.empty()))
                .hasMessageStartingWith("revoked");

        assertThat(registry.fleet()
                        .authorize(key.identity(), new Details(null, ""))
                        .join())
                .isFalse();
        Device device = reopen(Enrollment.ALLOWLIST).find(key.identity()).orElseThrow();
        assertThat(device.state()).isEqualTo(DeviceState.ACTIVE);
        assertThat(device.details()).isEqualTo(new Details("pump", null));
        assertThat(device.counter().sequence()).isEqualTo(70);
    }

    @Test
    void aCrowdOfStrangersPushesOnlyItsOwnOffThePendingList() {
        DeviceKey neighbour = newKey();
        DeviceKey elsewhere = newKey();
        turnAway(Stream.of(neighbour), i -> new InetSocketAddress("127.0.0.2", 1));
        turnAway(Stream.of(elsewhere), i -> new InetSocketAddress("127.0.0.3", 1));

        turnAway(
                Stream.generate(RegistrySuite::newKey).limit(1500),
                i -> new InetSocketAddress("127.0.0.2", 2 + i % 100));
        assertThat(registry.findPending(neighbour.identity())).isPresent();

        turnAway(Stream.generate(RegistrySuite::newKey).limit(2500), i -> new InetSocketAddress("127.0.0.4", 1 + i));
        assertThat(registry.findPending(elsewhere.identity())).isPresent();
        assertThat(registry.fleet().pending()).hasSizeBetween(900, 1000);
    }

    private void turnAway(Stream<DeviceKey> keys, IntFunction<InetSocketAddress> from) {
        Streams.mapWithIndex(keys, (key, i) -> registry.turnAway(key, Optional.empty(), from.apply((int) i)))
                .toList()
                .forEach(refused -> assertThatThrownBy(refused::join).hasMessageContaining("not-authorized"));
    }

    @Test
    void twoIdentitiesThatRaceForOneKeyHaveOneWinner() throws Refusal {
        DeviceRegistry open = reopen(new Enrollment(10));
        DeviceKey key = newKey();
        DeviceKey twin = DeviceKey.restore(key.encoded(), new byte[] {1});
        Candidate admittedTwin = open.admit(twin, Optional.empty()).orElseThrow();
        accept(open, key, 1, 1).join();

        assertThatThrownBy(
                        open.accept(admittedTwin, twin, Counter.of(1, new byte[1]), Instant.now(), sql -> "stored")
                                ::join)
                .hasMessageContaining("not-authorized");
        assertThat(reopen(Enrollment.ALLOWLIST).find(twin.identity())).isEmpty();
    }

    @Test
    void openEnrollmentStopsAtItsLimit() throws Refusal {
        DeviceRegistry open = reopen(new Enrollment(1));
        DeviceKey first = newKey();
        accept(open, first, 1, 1).join();
        assertThat(open.admit(newKey(), Optional.empty())).isEmpty();
        assertThat(open.admit(first, Optional.empty())).isPresent();
    }
}
