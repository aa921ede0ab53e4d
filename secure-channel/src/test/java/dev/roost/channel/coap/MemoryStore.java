package dev.roost.channel.coap;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.channel.ConnectionId;
import dev.roost.channel.oscore.ContextStore;
import dev.roost.verifier.Identity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A store that keeps the interface's promises, and outlives the gateways of a test. */
final class MemoryStore implements ContextStore {
    private static final int PER_PEER = 2;

    final Map<ConnectionId, Row> rows = new LinkedHashMap<>();
    boolean shared;
    int writes;

    /** Each write completes when this does. */
    CompletableFuture<Void> disk = completedFuture(null);

    static final class Row {
        final Stored stored;
        long epoch;
        long unreserved;

        Row(Stored stored) {
            this.stored = stored;
        }

        long reserve(int count) {
            unreserved += count;
            return unreserved - count;
        }
    }

    @Override
    public CompletableFuture<List<ConnectionId>> create(Stored context, int count) {
        return write(() -> {
            Row row = new Row(context);
            row.reserve(count);
            assertThat(rows.putIfAbsent(context.recipientId(), row)).isNull();
            List<ConnectionId> own = rows.keySet().stream()
                    .filter(id -> rows.get(id).stored.peer().equals(context.peer()))
                    .toList();
            List<ConnectionId> oldest = own.subList(0, Math.max(0, own.size() - PER_PEER));
            oldest.forEach(rows::remove);
            return oldest;
        });
    }

    @Override
    public CompletableFuture<Optional<Stored>> find(ConnectionId id) {
        return completedFuture(Optional.ofNullable(rows.get(id)).map(row -> row.stored));
    }

    @Override
    public CompletableFuture<Optional<Claim>> take(Stored context, int count) {
        return write(() -> rowOf(context).map(row -> new Claim(++row.epoch, row.reserve(count))));
    }

    @Override
    public CompletableFuture<OptionalLong> reserve(Stored context, long epoch, int count) {
        return write(() -> rowOf(context).filter(row -> row.epoch == epoch).stream()
                .mapToLong(row -> row.reserve(count))
                .findFirst());
    }

    @Override
    public CompletableFuture<Void> remove(Identity peer) {
        return write(() -> rows.values().removeIf(row -> row.stored.peer().equals(peer)))
                .thenAccept(any -> {});
    }

    @Override
    public boolean isShared() {
        return shared;
    }

    private Optional<Row> rowOf(Stored context) {
        return Optional.ofNullable(rows.get(context.recipientId())).filter(row -> row.stored.equals(context));
    }

    private <T> CompletableFuture<T> write(Supplier<T> change) {
        writes++;
        return disk.thenApply(ready -> change.get());
    }
}
