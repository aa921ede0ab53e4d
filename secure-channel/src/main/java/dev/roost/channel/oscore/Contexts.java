package dev.roost.channel.oscore;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import dev.roost.channel.Sealer;
import dev.roost.verifier.Identity;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A gateway's contexts by Recipient ID: all in the store, and the most recently used in memory. One that comes back
 * from the store costs its peer a challenge, but no handshake.
 */
public final class Contexts {
    /** Anyone can name a Recipient ID that is not in memory. */
    private static final int MAX_LOOKUPS = 1024;

    private final ContextStore store;
    private final Sealer sealer;
    private final Predicate<Identity> admitted;
    private final int capacity;
    private final Executor workers;
    private final Semaphore lookups = new Semaphore(MAX_LOOKUPS);
    private final LinkedHashMap<ConnectionId, ServerContext> live = new LinkedHashMap<>(16, 0.75f, true);

    /** Contexts on their way into memory, so that a burst takes ownership only once. */
    private final Map<ConnectionId, CompletableFuture<ServerContext>> arriving = new HashMap<>();

    /**
     * @param admitted asked at every message in either direction, so that a revocation holds at once; it must be quick
     * @param capacity how many contexts stay in memory
     * @param workers where secrets are unsealed, which may wait for a token
     */
    public Contexts(ContextStore store, Sealer sealer, Predicate<Identity> admitted, int capacity, Executor workers) {
        this.store = store;
        this.sealer = sealer;
        this.admitted = admitted;
        this.capacity = capacity;
        this.workers = workers;
    }

    /** Stores secrets that have never been used, and completes once they are on disk. */
    public CompletableFuture<ServerContext> establish(Identity peer, OscoreSecrets secrets) {
        ConnectionId id = secrets.recipientId();
        ContextStore.Stored stored = new ContextStore.Stored(id, peer, sealer.seal(secrets.encode(), label(id, peer)));
        ServerContext context =
                new ServerContext(stored, new ContextKeys(secrets), new ContextStore.Claim(0, 0), store, admitted);
        return store.create(stored, ServerContext.BLOCK).thenApply(deleted -> {
            deleted.forEach(this::release);
            return keep(context);
        });
    }

    /**
     * The context that a request names. For one in memory the future is complete. One in the store is taken only if
     * the request decrypts, so a forgery cannot pull it from another gateway.
     */
    public CompletableFuture<ServerContext> find(ContextKeys.Sealed request) throws ChannelFailure {
        ConnectionId id = request.option().requestKid();
        ServerContext context = inMemory(id);
        if (context != null) {
            return completedFuture(context);
        }
        if (!lookups.tryAcquire()) {
            throw new ChannelFailure(Fault.OVERLOADED, "too many contexts are being looked up");
        }
        return completedFuture(id)
                .thenCompose(store::find)
                .thenComposeAsync(
                        found -> {
                            try {
                                return load(found.orElseThrow(Contexts::unknown), request);
                            } catch (ChannelFailure e) {
                                return CompletableFuture.<ServerContext>failedFuture(
                                        found.map(stored -> e.inNameOf(stored.peer()))
                                                .orElse(e));
                            }
                        },
                        workers)
                .whenComplete((loaded, failure) -> lookups.release());
    }

    /** Ends and deletes a peer's contexts, so that they stay ended if it is admitted again. */
    public CompletableFuture<Void> end(Identity peer) {
        return store.remove(peer).whenComplete((done, failure) -> {
            synchronized (this) {
                live.values().stream()
                        .filter(context -> context.peer().equals(peer))
                        .map(ServerContext::recipientId)
                        .toList()
                        .forEach(this::release);
            }
        });
    }

    /** Stops using a context, as when another gateway has taken it. It stays in the store. */
    public synchronized void release(ConnectionId id) {
        ServerContext context = live.remove(id);
        if (context != null) {
            context.end();
        }
    }

    public synchronized boolean isLive(ConnectionId id) {
        return live.containsKey(id);
    }

    public synchronized int size() {
        return live.size();
    }

    private synchronized @Nullable ServerContext inMemory(ConnectionId id) {
        ServerContext context = live.get(id);
        return context == null || context.hasEnded() ? null : context;
    }

    private CompletableFuture<ServerContext> load(ContextStore.Stored stored, ContextKeys.Sealed request)
            throws ChannelFailure {
        ConnectionId id = stored.recipientId();
        if (!admitted.test(stored.peer())) {
            throw new ChannelFailure(Fault.NOT_ADMITTED, "the context's peer is no longer admitted");
        }
        byte[] secrets = sealer.unseal(stored.sealedSecrets(), label(id, stored.peer()))
                .orElseThrow(() -> new ChannelFailure(
                        Fault.UNKNOWN_CONTEXT, "the stored context is damaged, or sealed under another key"));
        ContextKeys keys = new ContextKeys(OscoreSecrets.decode(secrets));
        keys.openRequest(request);
        CompletableFuture<ServerContext> arrival = new CompletableFuture<>();
        synchronized (this) {
            ServerContext context = inMemory(id);
            CompletableFuture<ServerContext> earlier =
                    context != null ? completedFuture(context) : arriving.putIfAbsent(id, arrival);
            if (earlier != null) {
                return earlier;
            }
        }
        var unused = completedFuture(stored)
                .thenCompose(row -> store.take(row, ServerContext.BLOCK))
                .thenApply(claim -> keep(new ServerContext(
                        stored, keys, claim.orElseThrow(() -> new CompletionException(unknown())), store, admitted)))
                .whenComplete((context, failure) -> {
                    synchronized (this) {
                        arriving.remove(id);
                    }
                    if (failure == null) {
                        arrival.complete(context);
                    } else {
                        arrival.completeExceptionally(failure);
                    }
                });
        return arrival;
    }

    /** At most one window is ever open for a context, and it is that of the latest epoch. */
    private synchronized ServerContext keep(ServerContext context) {
        ServerContext other = inMemory(context.recipientId());
        if (other != null && other.epoch() > context.epoch()) {
            return other;
        }
        release(context.recipientId());
        live.put(context.recipientId(), context);
        if (live.size() > capacity) {
            release(live.keySet().iterator().next());
        }
        return context;
    }

    private static byte[] label(ConnectionId id, Identity peer) {
        return concatenate("oscore".getBytes(US_ASCII), peer.toBytes(), id.bytes());
    }

    private static ChannelFailure unknown() {
        return new ChannelFailure(Fault.UNKNOWN_CONTEXT, "no context has this kid");
    }
}
