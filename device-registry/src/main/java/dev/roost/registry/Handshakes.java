package dev.roost.registry;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.roost.registry.sql.ChannelKeyTable;
import dev.roost.registry.sql.DeviceTables;
import dev.roost.store.Database;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Decides who may complete a channel's handshake, by the same lists as for a signed registration. */
public final class Handshakes {
    private final Database database;
    private final DeviceRegistry registry;
    private final Rights rights;

    public Handshakes(Database database, Rights rights) {
        this.database = database;
        this.registry = rights.registry();
        this.rights = rights;
    }

    /** Quick enough to ask at every message. */
    public boolean admits(Identity peer) {
        return rights.admits(peer);
    }

    /** The key behind an identity, if its holder has ever proven it. It may wait for the database. */
    public Optional<DeviceKey> keyOf(Identity identity) {
        return registry.find(identity)
                .map(Device::key)
                .or(() -> database.read(sql -> ChannelKeyTable.find(sql, identity)));
    }

    /** Refuses a key that would not be admitted even if it were proven. It changes nothing, and may wait. */
    public void vet(DeviceKey claimed) throws Refusal {
        Database.await(database.catchUp());
        if (!isApplication(claimed) && registry.admit(claimed, Optional.empty()).isEmpty()) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "no operator has authorized " + claimed.identity());
        }
    }

    /** Takes a key that has just been proven. It completes if the peer is admitted, and lists a stranger as pending. */
    public CompletableFuture<?> enter(DeviceKey proven, InetSocketAddress from) {
        return database.catchUp()
                .thenCompose(current -> registry.inTurn(proven.identity(), 0, () -> judge(proven, from)));
    }

    private CompletableFuture<Boolean> judge(DeviceKey key, InetSocketAddress from) throws Refusal {
        if (isApplication(key)) {
            return remember(key);
        }
        Optional<Candidate> candidate = registry.admit(key, Optional.empty());
        if (candidate.isEmpty()) {
            return registry.turnAway(key, Optional.empty(), from);
        }
        if (candidate.get().known().isPresent()) {
            return remember(key);
        }
        // Open enrollment.
        return registry.change(sql -> registry.isCurrent(candidate.get())
                        ? List.of(candidate.get().device())
                        : List.of())
                .thenCompose(saved -> saved.isEmpty() ? failedFuture(new Outdated()) : store(key));
    }

    private boolean isApplication(DeviceKey key) {
        return registry.find(key.identity()).isEmpty() && rights.admits(key.identity());
    }

    private CompletableFuture<Boolean> remember(DeviceKey key) {
        return keyOf(key.identity()).isPresent() ? completedFuture(false) : store(key);
    }

    /** The claim keeps the key from coming back under another identity after a revocation. */
    private CompletableFuture<Boolean> store(DeviceKey key) {
        return database.write(sql -> {
            DeviceTables.claimKey(sql, key);
            return ChannelKeyTable.add(sql, key) > 0;
        });
    }
}
