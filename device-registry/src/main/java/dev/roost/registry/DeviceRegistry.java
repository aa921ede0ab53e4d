package dev.roost.registry;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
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
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The devices that the gateway knows. All of them are in memory, and change there only after the disk has, inside the
 * device's own {@link Turns turn}.
 */
public final class DeviceRegistry {
    private static final int MAX_PENDING = 1000;

    private final KnownDevices devices = new KnownDevices();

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
        refusals = new RefusalLog(devices::contains, clock);
        DeviceTables.followDeletions(database, this::forget);
        kits = new Kits(this, database, turns);
        fleet = new Fleet(this, database, turns);
        DeviceTables.load(database, devices::remember);
        DeviceTables.follow(database, this::take);
    }

    public Optional<Device> find(Identity identity) {
        return devices.find(identity);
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
        return devices.all();
    }

    /** What operators do to devices. */
    public Fleet fleet() {
        return fleet;
    }

    public Kits kits() {
        return kits;
    }

    public boolean anyHasRegistered() {
        return all().stream().anyMatch(device -> device.key() != null);
    }

    /** Adds a listener for what operators change. It runs on the writer's thread, once the change is on disk. */
    public void onChange(Consumer<Device> listener) {
        listeners.add(listener);
    }

    /** Adds a statement that removes a module's rows for a device, in the transaction that deletes it. */
    public void onDelete(BiConsumer<Sql, Identity> removeRows) {
        deleters.add(removeRows);
    }

    /** Adds a listener that hears, on the writer's thread, that it has been deleted. */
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
            DeviceTables.save(sql, changed);
            changed.stream().filter(Device::revoked).forEach(device -> PendingTable.claimKey(sql, device.identity()));
            PendingTable.removeAdmitted(sql, Lists.transform(changed, Device::identity));
            sql.afterCommit(() -> changed.forEach(this::take));
            return changed;
        });
    }

    private void take(Device device) {
        if (devices.remember(device)) {
            // That it was turned away as a stranger no longer says anything about it.
            refusals.forget(device.identity());
        }
        listeners.forEach(listener -> listener.accept(device));
    }

    CompletableFuture<Boolean> delete(Identity identity) {
        return database.write(sql -> {
            deleters.forEach(deleter -> deleter.accept(sql, identity));
            storeCounters(sql, List.of(identity));
            DeviceTables.delete(sql, identity);
            sql.afterCommit(() -> forget(identity));
            return PendingTable.remove(sql, identity) || devices.contains(identity);
        });
    }

    private void forget(Identity identity) {
        devices.remove(identity);
        refusals.forget(identity);
        deleteListeners.forEach(listener -> listener.accept(identity));
    }

    /** Takes a counter that is on disk in the log of readings, if it is higher. Of one at 0 it takes only the time. */
    public void raise(Identity identity, Counter counter, long acceptedAt) {
        devices.raise(identity, counter, acceptedAt);
    }

    /** Brings the devices' rows in the table of counters up to what {@link #raise} was told. */
    public void storeCounters(Sql sql, List<Identity> identities) {
        DeviceTables.saveCounters(
                sql,
                identities.stream().flatMap(identity -> find(identity).stream()).toList());
    }

    /** Where a turn goes on with work that must not hold up the writer, such as signing. */
    public Executor workers() {
        return turns.workers();
    }

    /** Judges a message in the turn of the device that it claims to be from. */
    public <T> CompletableFuture<T> inTurn(Identity identity, int bytes, boolean trustedSender, Turns.Turn<T> turn) {
        return turns.forMessage(identity, bytes, trustedSender, turn);
    }

    /** Judges a message in its device's turn, for a sender that has proven to be that device. */
    public <T> CompletableFuture<T> inTurn(Identity identity, int bytes, Turns.Turn<T> turn) {
        return turns.forMessage(identity, bytes, turn);
    }

    /**
     * Decides on a device that has proven its key, in its turn. Empty means a stranger, who should be {@link #turnAway
     * turned away}.
     */
    public Optional<Candidate> admit(DeviceKey key, Optional<Identity> claimedKit) throws Refusal {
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
        return Optional.of(
                new Candidate(claimedKit.map(kit -> kits.join(device, kit)).orElse(device), known));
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
        return Outdated.ifEmpty(database.write(sql -> devices.contains(key.identity())
                        ? Optional.<Integer>empty()
                        : Optional.of(PendingTable.add(sql, key, kit.orElse(null), from, now, MAX_PENDING))))
                .thenCompose(added -> failedFuture(new Refusal(
                        Reason.NOT_AUTHORIZED, key.identity() + " is pending until an operator authorizes it")));
    }

    /**
     * Raises a device's counter and stores the message's effect, both or neither, in the device's turn. The database
     * is the final judge of the number. Completes with empty if it already holds this very message.
     */
    public <T> CompletableFuture<Optional<T>> accept(
            Candidate candidate, DeviceKey key, Counter counter, Instant now, Function<Sql, T> effect) {
        Device after = candidate.device().withMessage(key, restores, counter, now.toEpochMilli());
        return store(candidate, key, after, sql -> DeviceTables.advance(sql, after), effect);
    }

    /** The same for a message that a channel vouches for. The counter stays, and so does any doubt about it. */
    public <T> CompletableFuture<T> acceptUnsigned(
            Candidate candidate, DeviceKey key, Instant now, Function<Sql, T> effect) {
        Device device = candidate.device();
        Device after = device.withMessage(key, device.restoresSeen(), device.counter(), now.toEpochMilli());
        return Outdated.ifEmpty(store(candidate, key, after, sql -> DeviceTables.saveCounter(sql, after), effect));
    }

    private <T> CompletableFuture<Optional<T>> store(
            Candidate candidate, DeviceKey key, Device after, Predicate<Sql> moveCounter, Function<Sql, T> effect) {
        Device device = candidate.device();
        boolean onlyCounter = candidate.known().equals(Optional.of(device))
                && device.key() != null
                && device.restoresSeen() == after.restoresSeen();
        return database.<Advance<T>>write(sql -> {
                    if (!isCurrent(candidate)) {
                        return new Overtaken<>();
                    }
                    if (device.key() == null) {
                        Identity owner = DeviceTables.claimKey(sql, key);
                        if (!owner.equals(key.identity())) {
                            return new KeyTaken<>(owner);
                        }
                        PendingTable.remove(sql, key.identity());
                    }
                    if (candidate.known().isEmpty()) {
                        DeviceTables.save(sql, List.of(device));
                    }
                    if (!moveCounter.test(sql)) {
                        return new Behind<>(DeviceTables.counter(sql, key.identity()));
                    }
                    if (!onlyCounter) {
                        DeviceTables.save(sql, List.of(after));
                    }
                    DeviceTables.announce(sql, key.identity());
                    sql.afterCommit(() -> devices.remember(after));
                    return new Stored<>(effect.apply(sql));
                })
                .thenCompose(advance -> settle(after, key, advance));
    }

    /** For a write: whether the judgment still stands, after all that other gateways have stored since. */
    boolean isCurrent(Candidate candidate) {
        Identity kit = candidate.device().kit();
        boolean joinsRevokedKit = kit != null
                && !candidate.known().map(Device::kit).equals(Optional.of(kit))
                && kits.find(kit).filter(Kit::revoked).isPresent();
        return !joinsRevokedKit && find(candidate.device().identity()).equals(candidate.known());
    }

    private <T> CompletableFuture<Optional<T>> settle(Device after, DeviceKey key, Advance<T> advance) {
        if (advance instanceof Stored<T> stored) {
            return completedFuture(Optional.of(stored.effect()));
        }
        if (advance instanceof Overtaken<T>) {
            return failedFuture(new Outdated());
        }
        if (advance instanceof KeyTaken<T> taken) {
            return failedFuture(keyTaken(taken.owner()));
        }
        Counter stored = ((Behind<T>) advance).stored();
        devices.remember(after.withMessage(key, after.restoresSeen(), stored, after.acceptedAt()));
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

    private record Overtaken<T>() implements Advance<T> {}
}
