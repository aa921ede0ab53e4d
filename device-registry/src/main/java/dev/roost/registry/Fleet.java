package dev.roost.registry;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.roost.registry.sql.DeviceTables;
import dev.roost.registry.sql.PendingTable;
import dev.roost.store.Database;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** What operators do to devices. Each change is whole or not at all, and is on disk before it shows. */
public final class Fleet {
    private final DeviceRegistry registry;
    private final Database database;
    private final Turns<Identity> turns;

    /**
     * What an import did, or would do.
     *
     * @param revoked rows that were left alone, since an import never lifts a revocation
     */
    public record Imported(int added, int updated, int unchanged, List<Identity> revoked) {}

    Fleet(DeviceRegistry registry, Database database, Turns<Identity> turns) {
        this.registry = registry;
        this.database = database;
        this.turns = turns;
    }

    /** The next identities that pass the test, in ascending order. Without the admitted ones, only the pending. */
    public List<Identity> list(Optional<Identity> after, int limit, boolean admitted, Predicate<Identity> wanted) {
        return database.read(sql -> {
            List<Identity> found = new ArrayList<>();
            DeviceTables.scan(sql, after, admitted, identity -> {
                if (wanted.test(identity)) {
                    found.add(identity);
                }
                return found.size() < limit;
            });
            return found;
        });
    }

    public List<PendingDevice> pending() {
        return database.read(PendingTable::all);
    }

    /** Admits a device, also a pending or a revoked one. Completes with true if it was not known before. */
    public CompletableFuture<Boolean> authorize(Identity identity, Details change) {
        return turns.forOperator(identity, () -> {
            boolean isNew = !isKnown(identity);
            return registry.change(sql -> List.of(authorized(registry.findOrNew(sql, identity), change)))
                    .thenApply(changed -> isNew);
        });
    }

    /** Renames or relocates a device, or sets whether it must always sign. Completes with false unless it has been admitted. */
    public CompletableFuture<Boolean> describe(
            Identity identity, Details change, Optional<Boolean> signaturesRequired) {
        return turns.forOperator(
                identity,
                () -> registry.change(sql -> registry
                                .find(identity)
                                .map(device -> device.withStanding(
                                                device.revocation(),
                                                device.details().changedBy(change))
                                        .requiringSignatures(signaturesRequired.orElse(device.signaturesRequired())))
                                .stream()
                                .toList())
                        .thenApply(changed -> !changed.isEmpty()));
    }

    /** Shuts a device out, also a pending one. Completes with false if there is no such device. */
    public CompletableFuture<Boolean> revoke(Identity identity) {
        return turns.forOperator(
                identity,
                () -> !isKnown(identity)
                        ? completedFuture(false)
                        : registry.change(sql -> List.of(revoked(registry.findOrNew(sql, identity))))
                                .thenApply(changed -> true));
    }

    /** Takes a stranger off the pending list, until it registers again. Completes with false if it was not on it. */
    public CompletableFuture<Boolean> dismiss(Identity identity) {
        return turns.forOperator(identity, () -> database.write(sql -> PendingTable.remove(sql, identity)));
    }

    /** Deletes a device and its data, but for its counter. Completes with false if there is no such device. */
    public CompletableFuture<Boolean> delete(Identity identity) {
        return turns.forOperator(identity, () -> registry.delete(identity));
    }

    /** Authorizes the successor with the old device's name and location, and revokes that. False if it is unknown. */
    public boolean replace(Identity old, Identity successor) {
        return turns.alone(() -> !Database.await(registry.change(sql -> registry.find(old)
                        .map(device -> List.of(
                                revoked(device),
                                authorized(registry.findOrNew(sql, successor), device.details())
                                        .requiringSignatures(device.signaturesRequired())))
                        .orElse(List.of())))
                .isEmpty());
    }

    /** Authorizes all these devices or, if the write fails, none. Messages wait in line meanwhile. */
    public Imported importAll(Map<Identity, Details> rows, boolean dryRun) {
        if (dryRun) {
            return summarize(rows);
        }
        return turns.alone(() -> {
            Imported summary = summarize(rows);
            // In the tables' own order, which is several times faster for a large file.
            List<Identity> changing = rows.keySet().stream()
                    .filter(identity -> registry.find(identity)
                            .map(device -> isUpdatedBy(device, rows))
                            .orElse(true))
                    .sorted()
                    .toList();
            Database.await(registry.change(sql -> {
                Map<Identity, Counter> floors = DeviceTables.floors(sql);
                return changing.stream()
                        .map(identity -> registry.find(identity)
                                .orElseGet(() ->
                                        Device.authorized(identity, floors.getOrDefault(identity, Counter.START))))
                        .filter(device -> !device.revoked())
                        .map(device -> authorized(device, requireNonNull(rows.get(device.identity()))))
                        .toList();
            }));
            return summary;
        });
    }

    private Imported summarize(Map<Identity, Details> rows) {
        List<Device> known = rows.keySet().stream()
                .flatMap(identity -> registry.find(identity).stream())
                .toList();
        List<Identity> revoked =
                known.stream().filter(Device::revoked).map(Device::identity).toList();
        int updated =
                (int) known.stream().filter(device -> isUpdatedBy(device, rows)).count();
        return new Imported(rows.size() - known.size(), updated, known.size() - updated - revoked.size(), revoked);
    }

    private static boolean isUpdatedBy(Device device, Map<Identity, Details> rows) {
        return !device.revoked()
                && !device.details()
                        .changedBy(requireNonNull(rows.get(device.identity())))
                        .equals(device.details());
    }

    private boolean isKnown(Identity identity) {
        return registry.find(identity).isPresent()
                || registry.findPending(identity).isPresent();
    }

    private static Device authorized(Device device, Details change) {
        return device.withStanding(Device.Revocation.NONE, device.details().changedBy(change));
    }

    private static Device revoked(Device device) {
        return device.withStanding(Device.Revocation.OWN, device.details());
    }
}
