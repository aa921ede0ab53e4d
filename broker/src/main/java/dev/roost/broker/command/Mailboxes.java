package dev.roost.broker.command;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.broker.command.sql.CommandTables;
import dev.roost.directory.signed.SignedRegistration;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.registry.Candidate;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Instruction;
import dev.roost.verifier.internal.Receipt;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Every device's commands. They change in the device's turn, and are on disk before anyone hears of it. */
public final class Mailboxes {
    private static final Duration SHORTEST_LIFETIME = Duration.ofSeconds(1);
    private static final Duration LONGEST_LIFETIME = Duration.ofDays(365);
    private static final Duration KEPT = Duration.ofDays(30);

    private final Map<Identity, Waiting> waiting = new ConcurrentHashMap<>();
    private final Database database;
    private final DeviceRegistry registry;
    private final SignedRegistrations registrations;
    private final Turns<Identity> turns;
    private final Clock clock;

    public Mailboxes(
            Database database,
            DeviceRegistry registry,
            SignedRegistrations registrations,
            Turns<Identity> turns,
            Clock clock) {
        this.database = database;
        this.registry = registry;
        this.registrations = registrations;
        this.turns = turns;
        this.clock = clock;
        database.read(sql -> {
            CommandTables.forEachUnfinished(
                    sql, (device, command) -> waiting.merge(device, Waiting.of(command), Waiting::and));
            return true;
        });
        CommandTables.follow(database, (sql, device) -> note(device, CommandTables.unfinished(sql, device)));
        registry.onDelete(CommandTables::deleteAll);
        registry.afterDelete(waiting::remove);
    }

    /**
     * Completes once the command is on disk, or fails with a {@link CommandConflict}.
     *
     * @throws IllegalArgumentException if the lifetime is out of range
     */
    public CompletableFuture<StoredCommand> queue(Identity identity, Instruction instruction, Duration lifetime) {
        if (lifetime.compareTo(SHORTEST_LIFETIME) < 0 || lifetime.compareTo(LONGEST_LIFETIME) > 0) {
            throw new IllegalArgumentException("a command expires in 1s to 365d");
        }
        return turns.forOperator(identity, () -> {
            Device device = registry.find(identity)
                    .orElseThrow(() -> new CommandConflict("the device is not authorized, so it takes no commands"));
            if (device.revoked()) {
                throw new CommandConflict("the device is revoked, so it takes no commands");
            }
            Instant now = now();
            // Judged before the write, since a write that throws counts as a failure of the database.
            database.read(sql -> {
                new Mailbox(sql, identity, now).requireRoom();
                return true;
            });
            return write(
                    identity,
                    now,
                    mailbox -> mailbox.add(instruction, device.counter().sequence(), lifetime));
        });
    }

    /** Completes with empty if there is no such command, and fails with a {@link CommandConflict} if it is too late. */
    public CompletableFuture<Optional<StoredCommand>> cancel(Identity identity, long number) {
        return turns.forOperator(identity, () -> {
            Optional<StoredCommand> found = find(identity, number);
            if (found.isEmpty()) {
                return completedFuture(found);
            }
            if (found.get().state() != CommandState.QUEUED) {
                throw new CommandConflict("only a queued command can be cancelled, and this one is "
                        + found.get().state());
            }
            return write(identity, now(), mailbox -> found.map(mailbox::cancel));
        });
    }

    public Optional<StoredCommand> find(Identity identity, long number) {
        return database.read(sql -> new Mailbox(sql, identity, now()).find(number));
    }

    /** The commands with lower numbers, newest first. */
    public List<StoredCommand> below(Identity identity, long number, int limit) {
        Instant now = now();
        return database.read(sql -> CommandTables.below(sql, identity, number, limit)).stream()
                .map(command -> command.asOf(now))
                .toList();
    }

    /** Whether the answer to the device's last accepted message should tell it to ask. It never waits. */
    public boolean waitFor(Identity identity, boolean signed) {
        Waiting commands = waiting.get(identity);
        return commands != null
                && registry.find(identity)
                        .filter(device ->
                                commands.concerns(signed ? device.counter().sequence() : Long.MAX_VALUE, now()))
                        .isPresent();
    }

    public boolean waitForHandle(long handle, boolean signed) {
        return !waiting.isEmpty()
                && registrations
                        .ownerOf(handle)
                        .filter(device -> waitFor(device, signed))
                        .isPresent();
    }

    /** Writes down expiries and deletes old commands, and returns when that is on disk. */
    public void tidy() {
        Instant now = now();
        Instant oldestKept = now.minus(KEPT);
        if (database.read(sql -> CommandTables.needsTidying(sql, now, oldestKept))) {
            database.write(sql -> CommandTables.tidy(sql, now, oldestKept)).join();
        }
    }

    /** Stores a verified receipt with its counter, in the device's turn. Completes with the device's next command. */
    CompletableFuture<Optional<StoredCommand>> exchange(
            Device device, SignedRegistration registration, Counter counter, Receipt receipt) {
        Identity identity = device.identity();
        Instant now = now();
        return registry.accept(
                        Candidate.of(device),
                        registration.key(),
                        counter,
                        now,
                        change(identity, now, mailbox -> mailbox.exchange(receipt)))
                .thenApply(change -> {
                    registrations.refresh(identity, now);
                    return change.orElseGet(() -> lastDelivered(identity));
                });
    }

    /** What the device's last accepted request got, unless it has expired since. */
    Optional<StoredCommand> lastDelivered(Identity identity) {
        Instant now = now();
        return database.read(sql -> new Mailbox(sql, identity, now).delivered()).filter(sent -> !sent.isLate(now));
    }

    private <T> CompletableFuture<T> write(Identity identity, Instant now, Function<Mailbox, T> work) {
        return database.write(change(identity, now, work));
    }

    private <T> Function<Sql, T> change(Identity identity, Instant now, Function<Mailbox, T> work) {
        return sql -> {
            Mailbox mailbox = new Mailbox(sql, identity, now);
            T result = work.apply(mailbox);
            List<StoredCommand> left = mailbox.unfinished();
            sql.afterCommit(() -> note(identity, left));
            return result;
        };
    }

    private void note(Identity identity, List<StoredCommand> unfinished) {
        unfinished.stream()
                .map(Waiting::of)
                .reduce(Waiting::and)
                .ifPresentOrElse(left -> waiting.put(identity, left), () -> waiting.remove(identity));
    }

    private Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }
}
