package dev.roost.radio.link;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import dev.roost.channel.Sealer;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.handshake.Agreement;
import dev.roost.radio.handshake.Claimant;
import dev.roost.radio.sql.LinkTable;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Enrollment;
import dev.roost.registry.Kit;
import dev.roost.registry.Turns;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Who has a link, with which key and counters. The database decides each time; memory holds only unsealed keys. */
public final class Links {
    private static final int KEYS_KEPT = 4096;
    private static final int FLIGHT_BYTES = 1024;

    private final Cache<HashCode, byte[]> unsealed =
            CacheBuilder.newBuilder().maximumSize(KEYS_KEPT).build();
    private final Database database;
    private final DeviceRegistry registry;
    private final Enrollment enrollment;
    private final Sealer sealer;

    public Links(Database database, DeviceRegistry registry, Enrollment enrollment, Sealer sealer) {
        this.database = database;
        this.registry = registry;
        this.enrollment = enrollment;
        this.sealer = sealer;
    }

    /** Makes revoking or deleting a device end its link. A gateway does this even while its radio is off. */
    public static void endWithDevices(Database database, DeviceRegistry registry) {
        registry.onDelete(LinkTable::remove);
        registry.onChange(device -> {
            if (device.revoked()) {
                var unused = database.write(sql -> LinkTable.remove(sql, device.identity()));
            }
        });
    }

    void removeStale() {
        Database.await(database.write(LinkTable::removeStale));
    }

    /** Decides on a node as on a registration, and returns its short address. Waits for the disk. */
    int admit(Claimant node, InetSocketAddress from) throws Dropped {
        Optional<Integer> address = inTurn(node.identity(), () -> {
            if (node.key().isEmpty()) {
                registry.find(node.identity()).orElseThrow(Links::notAuthorized).requireNotRevoked();
            } else if (registry.admit(node.key().get(), node.kit()).isEmpty()) {
                return registry.turnAway(node.key().get(), node.kit(), from);
            }
            return database.write(sql -> LinkTable.addressFor(sql, node.identity()));
        });
        return address.orElseThrow(() -> new Dropped(Drop.OVERLOADED, "every short address is taken"));
    }

    /** Stores a new link, with both counters at 0. It must never be given the same key twice. Waits for the disk. */
    void establish(Claimant node, long extendedAddress, Agreement agreement) throws Dropped {
        Link link = new Link(
                agreement.shortAddress(),
                node.identity(),
                node.kit(),
                extendedAddress,
                agreement.suite().level(),
                sealer.seal(agreement.key(), Link.label(node.identity(), extendedAddress)));
        inTurn(node.identity(), () -> {
            requireStanding(link);
            return database.write(sql -> LinkTable.replace(sql, link));
        });
    }

    Link find(int shortAddress) throws Dropped {
        Link link = database.read(sql -> LinkTable.find(sql, shortAddress)).orElseThrow(Links::unknown);
        requireAdmitted(link);
        return link;
    }

    /** The table knows of revoked devices, but not of a revoked kit's members that have never registered. */
    void requireAdmitted(Link link) throws Dropped {
        try {
            requireStanding(link);
        } catch (Refusal e) {
            throw dropped(e);
        }
    }

    byte[] key(Link link) throws Dropped {
        HashCode sealed = HashCode.fromBytes(link.sealedKey());
        byte[] key = unsealed.getIfPresent(sealed);
        if (key == null) {
            key = sealer.unseal(link.sealedKey(), Link.label(link.identity(), link.extendedAddress()))
                    .orElseThrow(Links::unknown);
            unsealed.put(sealed, key);
        }
        return key;
    }

    /** Completes once the counter is on disk, or fails with {@link Dropped}. */
    CompletableFuture<Long> accept(Link link, long counter) {
        return moveCounter(
                link,
                sql -> LinkTable.advanceReceived(sql, link, counter) ? Optional.of(counter) : Optional.empty(),
                Drop.REPLAY);
    }

    /**
     * Completes with the first of so many counters once they are on disk, or fails with {@link Dropped}. None are taken
     * ahead: a node accepts only rising counters, and another gateway may answer it next.
     */
    CompletableFuture<Long> reserve(Link link, int count) {
        return moveCounter(link, sql -> LinkTable.reserveSent(sql, link, count), Drop.COUNTER_EXHAUSTED);
    }

    /** A refusal is no failure of the write, which would make the others in its group start again. */
    private CompletableFuture<Long> moveCounter(Link link, Function<Sql, Optional<Long>> update, Drop ifLinkStands) {
        record Moved(Optional<Long> counter, boolean linkStands) {}
        return database.write(sql -> {
                    Optional<Long> counter = update.apply(sql);
                    return new Moved(counter, counter.isPresent() || LinkTable.exists(sql, link));
                })
                .thenCompose(moved -> moved.counter.isPresent()
                        ? completedFuture(moved.counter.get())
                        : failedFuture(
                                moved.linkStands
                                        ? new Dropped(
                                                ifLinkStands, "the stored frame counter does not allow this frame")
                                        : unknown()));
    }

    /** A node that came by its kit or by open enrollment is not a device until it has registered. */
    private void requireStanding(Link link) throws Refusal {
        Optional<Device> device = registry.find(link.identity());
        Optional<Kit> kit = link.kit().flatMap(registry.kits()::find);
        if (device.isPresent()) {
            device.get().requireNotRevoked();
        } else if (kit.filter(Kit::revoked).isPresent()) {
            throw new Refusal(Reason.REVOKED, "the operator has revoked the node's kit");
        } else if (kit.isEmpty() && enrollment.equals(Enrollment.ALLOWLIST)) {
            throw notAuthorized();
        }
    }

    private <T> T inTurn(Identity identity, Turns.Turn<T> turn) throws Dropped {
        try {
            return registry.inTurn(identity, FLIGHT_BYTES, turn).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Refusal refusal) {
                throw dropped(refusal);
            }
            throw e;
        }
    }

    private static Dropped dropped(Refusal refusal) {
        return new Dropped(
                switch (refusal.reason()) {
                    case REVOKED -> Drop.REVOKED;
                    case NOT_AUTHORIZED -> Drop.NOT_AUTHORIZED;
                    default -> Drop.OVERLOADED;
                },
                refusal.explanation());
    }

    private static Refusal notAuthorized() {
        return new Refusal(Reason.NOT_AUTHORIZED, "no operator has authorized the node");
    }

    private static Dropped unknown() {
        return new Dropped(Drop.UNKNOWN_LINK, "the link has ended, or never was");
    }
}
