package dev.roost.registry;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.roost.registry.sql.DeviceTables;
import dev.roost.registry.sql.PendingTable;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Window;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The devices that the gateway knows. All of them are in memory, and change there only after the disk has, inside the
 * device's own {@link Turns turn}.
 */
public final class DeviceRegistry {
    private static final int MAX_PENDING = 1000;

    private final Map<Identity, Device> devices = new ConcurrentHashMap<>();
    private final Map<Identity, RecentRefusal> refusals = new ConcurrentHashMap<>();
    private final List<Consumer<Device>> listeners = new CopyOnWriteArrayList<>();
    private final Database database;
    private final Turns<Identity> turns;
    private final Enrollment enrollment;
    private final Clock clock;

    public DeviceRegistry(Database database, Turns<Identity> turns, Enrollment enrollment, Clock clock) {
        this.database = database;
        this.turns = turns;
        this.enrollment = enrollment;
        this.clock = clock;
        DeviceTables.load(database, device -> devices.put(device.identity(), device));
    }

    public Optional<Device> find(Identity identity) {
        return Optional.ofNullable(devices.get(identity));
    }

    public Optional<PendingDevice> findPending(Identity identity) {
        return database.read(sql -> PendingTable.find(sql, identity));
    }

    public Optional<RecentRefusal> lastRefusal(Identity identity) {
        return Optional.ofNullable(refusals.get(identity));
    }

    /** A page of identities in ascending order, pending ones included. */
    public List<Identity> list(Set<DeviceState> states, Optional<Identity> after, int limit) {
        return database.read(sql -> DeviceTables.list(sql, states, after, limit));
    }

    public boolean anyHasRegistered() {
        return devices.values().stream().anyMatch(device -> device.key() != null);
    }

    /** Adds a listener for what operators change. It runs in the device's turn, once the change is on disk. */
    public void onChange(Consumer<Device> listener) {
        listeners.add(listener);
    }

    /** Admits a device, also a pending or a revoked one. Completes with true if it was not known before. */
    public CompletableFuture<Boolean> authorize(Identity identity, Details change) {
        return turns.forOperator(identity, () -> {
            Optional<Device> known = find(identity);
            Device before = known.orElseGet(() -> Device.authorized(identity));
            return change(
                    before.withStanding(false, before.details().changedBy(change)),
                    sql -> !PendingTable.remove(sql, identity) && known.isEmpty());
        });
    }

    /** Shuts a device out, also a pending one. Completes with false if there is no such device. */
    public CompletableFuture<Boolean> revoke(Identity identity) {
        return turns.forOperator(identity, () -> {
            Optional<Device> known = find(identity);
            if (known.isEmpty() && findPending(identity).isEmpty()) {
                return completedFuture(false);
            }
            Device before = known.orElseGet(() -> Device.authorized(identity));
            return change(before.withStanding(true, before.details()), sql -> {
                PendingTable.claimKey(sql, identity);
                PendingTable.remove(sql, identity);
                return true;
            });
        });
    }

    private CompletableFuture<Boolean> change(Device after, Function<Sql, Boolean> alongside) {
        return database.write(sql -> {
                    DeviceTables.save(sql, after);
                    return alongside.apply(sql);
                })
                .thenApply(result -> {
                    devices.put(after.identity(), after);
                    listeners.forEach(listener -> listener.accept(after));
                    return result;
                });
    }

    /** Judges a message in its device's turn, and notes a refusal for the operator. */
    public <T> CompletableFuture<T> inTurn(Identity identity, int bytes, Turns.Turn<T> turn) {
        return turns.forMessage(identity, bytes, () -> {
            try {
                return turn.start();
            } catch (Refusal refusal) {
                if (devices.containsKey(identity)) {
                    refusals.put(identity, new RecentRefusal(refusal.reason(), refusal.explanation(), clock.instant()));
                }
                throw refusal;
            }
        });
    }

    /**
     * Decides on a device that has proven its key, in its turn. Empty means a stranger, who should be {@link #turnAway
     * turned away}.
     */
    public Optional<Device> admit(DeviceKey key) throws Refusal {
        Optional<Device> known = find(key.identity());
        if (known.isPresent()) {
            known.get().requireNotRevoked();
        }
        if (known.map(Device::key).isEmpty()) {
            Optional<Identity> owner = database.read(sql -> DeviceTables.keyOwner(sql, key));
            if (owner.isPresent() && !owner.get().equals(key.identity())) {
                throw keyTaken(owner.get());
            }
        }
        return known.isEmpty() && devices.size() < enrollment.openUpTo()
                ? Optional.of(Device.authorized(key.identity()))
                : known;
    }

    /** Lists a stranger as pending, in place of the one that has been silent longest, and then refuses it. */
    public <T> CompletableFuture<T> turnAway(DeviceKey key) {
        long now = clock.millis();
        return database.write(sql -> PendingTable.add(sql, key, now, MAX_PENDING))
                .thenCompose(added -> failedFuture(new Refusal(
                        Reason.NOT_AUTHORIZED, key.identity() + " is pending until an operator authorizes it")));
    }

    /**
     * Raises a device's counter and stores the message's effect, both or neither, in the device's turn. The database
     * is the final judge of the number. Completes with empty if it already holds this very message.
     */
    public <T> CompletableFuture<Optional<T>> accept(
            Device device, DeviceKey key, Counter counter, Instant now, Function<Sql, T> effect) {
        Device after = device.withMessage(key, counter, now.toEpochMilli());
        return database.<Advance<T>>write(sql -> {
                    if (device.key() == null) {
                        Identity owner = DeviceTables.claimKey(sql, key);
                        if (!owner.equals(key.identity())) {
                            return new KeyTaken<>(owner);
                        }
                        DeviceTables.save(sql, after);
                        PendingTable.remove(sql, key.identity());
                    }
                    return DeviceTables.advance(sql, after)
                            ? new Stored<>(effect.apply(sql))
                            : new Behind<>(DeviceTables.counter(sql, key.identity()));
                })
                .thenCompose(advance -> settle(after, key, advance));
    }

    private <T> CompletableFuture<Optional<T>> settle(Device after, DeviceKey key, Advance<T> advance) {
        if (advance instanceof Stored<T> stored) {
            devices.put(after.identity(), after);
            return completedFuture(Optional.of(stored.effect()));
        }
        if (advance instanceof KeyTaken<T> taken) {
            return failedFuture(keyTaken(taken.owner()));
        }
        Counter stored = ((Behind<T>) advance).stored();
        devices.put(after.identity(), after.withMessage(key, stored, after.acceptedAt()));
        return stored.equals(after.counter())
                ? completedFuture(Optional.empty())
                : failedFuture(Window.replay(stored.sequence()));
    }

    private Refusal keyTaken(Identity owner) {
        return find(owner).filter(Device::revoked).isPresent()
                ? new Refusal(Reason.REVOKED, "this key belongs to " + owner + ", which is revoked")
                : new Refusal(Reason.NOT_AUTHORIZED, "this key already belongs to " + owner);
    }

    @SuppressWarnings("UnusedTypeParameter")
    private sealed interface Advance<T> {}

    private record Stored<T>(T effect) implements Advance<T> {}

    private record Behind<T>(Counter stored) implements Advance<T> {}

    private record KeyTaken<T>(Identity owner) implements Advance<T> {}
}
