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
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The devices that the gateway knows. All of them are in memory, and change there only after the disk has, inside the
 * device's own {@link Turns turn}.
 */
public final class DeviceRegistry {
    private static final int MAX_PENDING = 1000;

    private final Map<Identity, Device> devices = new ConcurrentHashMap<>();

    private final List<Consumer<Device>> listeners = new CopyOnWriteArrayList<>();
    private final List<BiConsumer<Sql, Identity>> deleters = new CopyOnWriteArrayList<>();
    private final List<Consumer<Identity>> deleteListeners = new CopyOnWriteArrayList<>();
    private final Database database;
    private final Turns<Identity> turns;
    private final Enrollment enrollment;
    private final Clock clock;
    private final long restores;
    private final RefusalLog refusals;
    private final Kits kits;
    private final Fleet fleet;

    public DeviceRegistry(Database database, Turns<Identity> turns, Enrollment enrollment, Clock clock) {
        this.database = database;
        this.turns = turns;
        this.enrollment = enrollment;
        this.clock = clock;
        restores = database.read(DeviceTables::restores);
        refusals = new RefusalLog(devices::containsKey, clock);
        kits = new Kits(this, database, turns);
        fleet = new Fleet(this, database, turns);
        DeviceTables.load(database, device -> devices.put(device.identity(), device));
    }

    public Optional<Device> find(Identity identity) {
        return Optional.ofNullable(devices.get(identity));
    }

    public Optional<PendingDevice> findPending(Identity identity) {
        return database.read(sql -> PendingTable.find(sql, identity));
    }

    public Optional<RecentRefusal> lastRefusal(Identity identity) {
        return refusals.last(identity);
    }

    public RefusalLog refusals() {
        return refusals;
    }

    /** Every admitted or revoked device, in no order. */
    public Collection<Device> all() {
        return Collections.unmodifiableCollection(devices.values());
    }

    /** What operators do to devices. */
    public Fleet fleet() {
        return fleet;
    }

    public Kits kits() {
        return kits;
    }

    public boolean anyHasRegistered() {
        return devices.values().stream().anyMatch(device -> device.key() != null);
    }

    /** Adds a listener for what operators change. It runs in the device's turn, once the change is on disk. */
    public void onChange(Consumer<Device> listener) {
        listeners.add(listener);
    }

    /** Adds a statement that removes a module's rows for a device, in the transaction that deletes it. */
    public void onDelete(BiConsumer<Sql, Identity> removeRows) {
        deleters.add(removeRows);
    }

    /** Adds a listener that hears, in the device's turn, that it has been deleted. */
    public void afterDelete(Consumer<Identity> listener) {
        deleteListeners.add(listener);
    }

    /** The device, or what it would be if it were authorized now. */
    Device findOrNew(Sql sql, Identity identity) {
        return find(identity).orElseGet(() -> Device.authorized(identity, DeviceTables.counter(sql, identity)));
    }

    /** Stores the devices that the work returns, in its transaction, and then tells everyone. */
    CompletableFuture<List<Device>> change(Function<Sql, List<Device>> work) {
        return database.write(sql -> {
                    List<Device> changed = work.apply(sql);
                    for (Device device : changed) {
                        DeviceTables.save(sql, device);
                        if (device.revoked()) {
                            PendingTable.claimKey(sql, device.identity());
                        }
                        PendingTable.remove(sql, device.identity());
                    }
                    return changed;
                })
                .thenApply(changed -> {
                    for (Device device : changed) {
                        if (remember(device)) {
                            // That it was turned away as a stranger no longer says anything about it.
                            refusals.forget(device.identity());
                        }
                        listeners.forEach(listener -> listener.accept(device));
                    }
                    return changed;
                });
    }

    CompletableFuture<Boolean> delete(Identity identity) {
        return database.write(sql -> {
                    deleters.forEach(deleter -> deleter.accept(sql, identity));
                    storeCounter(sql, identity);
                    DeviceTables.delete(sql, identity);
                    return PendingTable.remove(sql, identity);
                })
                .thenApply(wasPending -> {
                    boolean wasKnown = devices.remove(identity) != null;
                    refusals.forget(identity);
                    deleteListeners.forEach(listener -> listener.accept(identity));
                    return wasKnown || wasPending;
                });
    }

    /** Never lowers a counter. Returns true if the device was not known. */
    private boolean remember(Device device) {
        boolean isNew = !devices.containsKey(device.identity());
        devices.merge(device.identity(), device, (old, given) -> given.raisedTo(old.counter(), old.acceptedAt()));
        return isNew;
    }

    /** Takes a counter that is on disk in the log of readings, if it is higher. */
    public void raise(Identity identity, Counter counter, long acceptedAt) {
        devices.computeIfPresent(identity, (same, device) -> device.raisedTo(counter, acceptedAt));
    }

    /** Brings a device's row in the table of counters up to what {@link #raise} was told. */
    public void storeCounter(Sql sql, Identity identity) {
        find(identity).ifPresent(device -> DeviceTables.advance(sql, device));
    }

    /** Judges a message in its device's turn. */
    public <T> CompletableFuture<T> inTurn(Identity identity, int bytes, Turns.Turn<T> turn) {
        return turns.forMessage(identity, bytes, turn);
    }

    /**
     * Decides on a device that has proven its key, in its turn. Empty means a stranger, who should be {@link #turnAway
     * turned away}.
     */
    public Optional<Device> admit(DeviceKey key, Optional<Identity> claimedKit) throws Refusal {
        Identity identity = key.identity();
        Optional<Device> known = find(identity);
        if (known.isPresent()) {
            known.get().requireNotRevoked();
        }
        if (known.map(Device::key).isEmpty()) {
            Optional<Identity> owner = database.read(sql -> DeviceTables.keyOwner(sql, key));
            if (owner.isPresent() && !owner.get().equals(identity)) {
                throw keyTaken(owner.get());
            }
        }
        kits.requireNoneRevoked(identity, claimedKit, known.map(Device::kit));
        boolean byKit = claimedKit.flatMap(kits::find).isPresent();
        if (known.isEmpty() && !byKit && devices.size() >= enrollment.openUpTo()) {
            return Optional.empty();
        }
        Device device = known.orElseGet(() -> database.read(sql -> findOrNew(sql, identity)));
        return Optional.of(claimedKit.map(kit -> kits.join(device, kit)).orElse(device));
    }

    /** Whether the database has been restored since the device last registered, so that its counter may be behind. */
    public boolean mustProveFreshness(Device device) {
        return device.restoresSeen() < restores;
    }

    /** Refuses every message but a registration until the device has met the challenge after a restore. */
    public void requireInStep(Device device) throws Refusal {
        if (mustProveFreshness(device)) {
            throw new Refusal(Reason.OUT_OF_WINDOW, "the gateway was restored from a backup; register again");
        }
    }

    /** Lists a stranger as pending, and then refuses it. */
    public <T> CompletableFuture<T> turnAway(DeviceKey key, Optional<Identity> kit, InetSocketAddress from) {
        long now = clock.millis();
        return database.write(sql -> PendingTable.add(sql, key, kit.orElse(null), from, now, MAX_PENDING))
                .thenCompose(added -> failedFuture(new Refusal(
                        Reason.NOT_AUTHORIZED, key.identity() + " is pending until an operator authorizes it")));
    }

    /**
     * Raises a device's counter and stores the message's effect, both or neither, in the device's turn. The database
     * is the final judge of the number. Completes with empty if it already holds this very message.
     */
    public <T> CompletableFuture<Optional<T>> accept(
            Device device, DeviceKey key, Counter counter, Instant now, Function<Sql, T> effect) {
        Device after = device.withMessage(key, restores, counter, now.toEpochMilli());
        Device before = devices.get(device.identity());
        boolean onlyCounter = before != null
                && after.equals(before.withMessage(key, before.restoresSeen(), counter, after.acceptedAt()))
                && before.key() != null;
        return database.<Advance<T>>write(sql -> {
                    if (device.key() == null) {
                        Identity owner = DeviceTables.claimKey(sql, key);
                        if (!owner.equals(key.identity())) {
                            return new KeyTaken<>(owner);
                        }
                        PendingTable.remove(sql, key.identity());
                    }
                    if (before == null) {
                        DeviceTables.save(sql, device);
                    }
                    if (!DeviceTables.advance(sql, after)) {
                        return new Behind<>(DeviceTables.counter(sql, key.identity()));
                    }
                    if (!onlyCounter) {
                        DeviceTables.save(sql, after);
                    }
                    return new Stored<>(effect.apply(sql));
                })
                .thenCompose(advance -> settle(after, key, advance));
    }

    private <T> CompletableFuture<Optional<T>> settle(Device after, DeviceKey key, Advance<T> advance) {
        if (advance instanceof Stored<T> stored) {
            remember(after);
            return completedFuture(Optional.of(stored.effect()));
        }
        if (advance instanceof KeyTaken<T> taken) {
            return failedFuture(keyTaken(taken.owner()));
        }
        Counter stored = ((Behind<T>) advance).stored();
        remember(after.withMessage(key, restores, stored, after.acceptedAt()));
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
