package dev.roost.channel.sql;

import dev.roost.channel.ConnectionId;
import dev.roost.channel.oscore.ContextStore;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The table of OSCORE contexts. */
public final class ContextTable implements ContextStore {
    /** A program may run several times under one identity, and some clients shake hands for every request. */
    private static final int KEPT_A_PEER = 8;

    private static final String TAKEN = "oscore-context";

    private final Database database;
    private final Executor readers;

    /** The readers' queue must have a bound. */
    public ContextTable(Database database, Executor readers) {
        this.database = database;
        this.readers = readers;
    }

    /** Hears which contexts other gateways have taken or deleted. */
    public void follow(Consumer<ConnectionId> lost) {
        database.follow(TAKEN, (sql, ids) -> ids.forEach(id -> lost.accept(new ConnectionId(id))));
    }

    @Override
    public CompletableFuture<List<ConnectionId>> create(Stored context, int count) {
        byte[] peer = context.peer().toBytes();
        // A failed statement would count as a fault of the database.
        return database.<Optional<List<ConnectionId>>>write(sql -> sql.find(
                                """
                        INSERT INTO oscore_contexts (recipient_id, peer, ordinal, sealed, epoch, next_number)
                        VALUES (?, ?, (SELECT COALESCE(MAX(ordinal), 0) + 1 FROM oscore_contexts WHERE peer = ?), ?, 0, ?)
                        ON CONFLICT DO NOTHING RETURNING ordinal""",
                                Row::number,
                                context.recipientId().bytes(),
                                peer,
                                peer,
                                context.sealedSecrets(),
                                count)
                        .map(ordinal -> deleteThrough(sql, peer, ordinal - KEPT_A_PEER)))
                .thenApply(deleted -> deleted.orElseThrow(() -> new StoreException("this Recipient ID is taken")));
    }

    @Override
    public CompletableFuture<Optional<Stored>> find(ConnectionId id) {
        return CompletableFuture.supplyAsync(
                () -> database.read(sql -> sql.find(
                        "SELECT peer, sealed FROM oscore_contexts WHERE recipient_id = ?",
                        row -> new Stored(id, Identity.fromBytes(row.bytes()), row.bytes()),
                        (Object) id.bytes())),
                readers);
    }

    @Override
    public CompletableFuture<Optional<Claim>> take(Stored context, int count) {
        return database.write(sql -> {
            sql.changed(TAKEN, context.recipientId().bytes());
            return sql.find(
                    "UPDATE oscore_contexts SET epoch = epoch + 1, next_number = next_number + ? WHERE recipient_id = ? AND sealed = ? RETURNING epoch, next_number",
                    row -> new Claim(row.number(), row.number() - count),
                    count,
                    context.recipientId().bytes(),
                    context.sealedSecrets());
        });
    }

    @Override
    public CompletableFuture<OptionalLong> reserve(Stored context, long epoch, int count) {
        return database.write(sql -> sql.find(
                        "UPDATE oscore_contexts SET next_number = next_number + ? WHERE recipient_id = ? AND sealed = ? AND epoch = ? RETURNING next_number",
                        row -> OptionalLong.of(row.number() - count),
                        count,
                        context.recipientId().bytes(),
                        context.sealedSecrets(),
                        epoch)
                .orElse(OptionalLong.empty()));
    }

    @Override
    public CompletableFuture<Void> remove(Identity peer) {
        return database.write(sql -> deleteThrough(sql, peer.toBytes(), Long.MAX_VALUE))
                .thenAccept(deleted -> {});
    }

    @Override
    public boolean isShared() {
        return database.isShared();
    }

    /** For a restore, after which the sender numbers could no longer be trusted. */
    public static int deleteAll(Sql sql) {
        return sql.update("DELETE FROM oscore_contexts");
    }

    private static List<ConnectionId> deleteThrough(Sql sql, byte[] peer, long ordinal) {
        List<ConnectionId> deleted = ordinal <= 0
                ? List.of()
                : sql.list(
                        "DELETE FROM oscore_contexts WHERE peer = ? AND ordinal <= ? RETURNING recipient_id",
                        row -> new ConnectionId(row.bytes()),
                        peer,
                        ordinal);
        deleted.forEach(id -> sql.changed(TAKEN, id.bytes()));
        return deleted;
    }
}
