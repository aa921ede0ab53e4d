package dev.roost.channel.oscore;

import dev.roost.channel.ConnectionId;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Where a gateway's contexts last. Each call is one transaction, must not block, and completes once it is on disk.
 *
 * <p>A row is a {@link Stored} with an epoch, which counts its changes of owner, and the first sender number that was
 * never reserved. Neither may ever go back, so a restore from a backup must drop all rows.
 */
public interface ContextStore {
    /** The part of a row that never changes. */
    record Stored(ConnectionId recipientId, Identity peer, byte[] sealedSecrets) {}

    /** The right to use a context, with the first of the sender numbers that were reserved along with it. */
    record Claim(long epoch, long firstNumber) {}

    /**
     * Adds a row at epoch 0 with the numbers below {@code count} reserved, and fails if its Recipient ID is taken. It
     * bounds each peer's rows by deleting the oldest.
     *
     * @return the Recipient IDs of the rows that it deleted
     */
    CompletableFuture<List<ConnectionId>> create(Stored context, int count);

    CompletableFuture<Optional<Stored>> find(ConnectionId recipientId);

    /** Raises the epoch by one and reserves numbers; empty if no row has this Recipient ID and these sealed secrets. */
    CompletableFuture<Optional<Claim>> take(Stored context, int count);

    /** Reserves more numbers and gives the first; empty if that row is gone or at another epoch. */
    CompletableFuture<OptionalLong> reserve(Stored context, long epoch, int count);

    /** Deletes all rows of a peer. */
    CompletableFuture<Void> remove(Identity peer);

    /**
     * Whether another gateway may take a context while this one runs. No response then takes its request's
     * nonce, and the gateway must learn which contexts it has lost before it opens a request.
     */
    boolean isShared();
}
