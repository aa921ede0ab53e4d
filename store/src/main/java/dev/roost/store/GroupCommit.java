package dev.roost.store;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that writes. It runs whatever is waiting in a single transaction, so that all share one sync. */
final class GroupCommit implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);
    private static final int QUEUE = 32_768;
    private static final int BATCH = 1024;

    /** With several writers at work, a commit is followed by as long a pause, so that the next carries many writes. */
    private static final long WIDEST_SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final int BUSY_BATCH = 3;
    private static final Bulk<Boolean, Boolean> CATCH_UP = (sql, items) -> items;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final BlockingQueue<Write<?, ?>> queue = new ArrayBlockingQueue<>(QUEUE);
    private final Engine engine;
    private final Optional<Changes> changes;
    private final AtomicBoolean woken = new AtomicBoolean();
    private final Thread thread = new Thread(this::run, "roost-commit");
    private final Timing timing = new Timing();
    private final RateLimiter logLimit = RateLimiter.create(0.1);
    private @Nullable Sql connection;
    private boolean closed;
    private boolean faultLogged;
    private volatile boolean healthy = true;

    GroupCommit(Engine engine, Optional<Changes> changes) {
        this.engine = engine;
        this.changes = changes;
        thread.setDaemon(true);
        thread.start();
    }

    <T> CompletableFuture<T> submit(Function<Sql, T> work) {
        return submit((sql, items) -> List.of(work.apply(sql)), work);
    }

    <I, O> CompletableFuture<O> submit(Bulk<I, O> bulk, I item) {
        Write<I, O> write = new Write<>(bulk, item);
        synchronized (this) {
            if (closed || !queue.offer(write)) {
                return failedFuture(new StoreException("the database takes no more writes now"));
            }
        }
        return write.done;
    }

    CompletableFuture<Boolean> catchUp() {
        return submit(CATCH_UP, true);
    }

    /** Asks for a catch-up, unless one is waiting already. */
    void wake() {
        if (!woken.getAndSet(true)) {
            var unused = catchUp();
        }
    }

    boolean isHealthy() {
        return healthy;
    }

    Timing timing() {
        return timing;
    }

    int waiting() {
        return queue.size();
    }

    private void run() {
        List<Write<?, ?>> batch = new ArrayList<>();
        long probed = System.nanoTime();
        try {
            while (!isDrained()) {
                Write<?, ?> first = queue.poll(50, TimeUnit.MILLISECONDS);
                long started = System.nanoTime();
                if (healthy) {
                    probed = started;
                } else if (started - probed > RETRY_NANOS) {
                    probed = started;
                    // Health must come back without traffic, since a load balancer sends none until it does.
                    var unused = submit(sql -> sql.nextSerial("probe"));
                }
                if (first == null) {
                    continue;
                }
                batch.add(first);
                queue.drainTo(batch, BATCH - 1);
                int size = batch.size();
                while (!batch.isEmpty()) {
                    attempt(batch);
                }
                if (size >= BUSY_BATCH && size < BATCH) {
                    long worked = System.nanoTime() - started;
                    LockSupport.parkNanos(Math.min(worked, WIDEST_SPACING_NANOS - worked));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            disconnect();
        }
    }

    private synchronized boolean isDrained() {
        return closed && queue.isEmpty();
    }

    /** Settles the whole batch or, if one kind of write throws, only that, so that the rest get another try. */
    private void attempt(List<Write<?, ?>> batch) {
        long started = System.nanoTime();
        Map<Bulk<?, ?>, List<Write<?, ?>>> kinds = new LinkedHashMap<>();
        batch.forEach(write ->
                kinds.computeIfAbsent(write.bulk, first -> new ArrayList<>()).add(write));
        List<Write<?, ?>> culprits = batch;
        List<Runnable> consequences;
        try {
            if (connection == null) {
                connection = connect();
            }
            woken.set(false);
            List<Write<?, ?>> catchUps = Objects.requireNonNullElse(kinds.remove(CATCH_UP), List.of());
            if (changes.isPresent()) {
                changes.get().begin(connection, !kinds.isEmpty());
            }
            catchUps.forEach(Write::complete);
            for (List<Write<?, ?>> kind : kinds.values()) {
                culprits = kind;
                kind.get(0).runWith(connection, kind);
            }
            culprits = batch;
            if (changes.isPresent() && !kinds.isEmpty()) {
                changes.get().publish(connection);
            }
            consequences = connection.commit();
        } catch (RuntimeException e) {
            // After a failure the driver may no longer know whether a transaction is open.
            woken.set(false);
            disconnect();
            noteFault(e);
            culprits.forEach(write -> write.done.completeExceptionally(e));
            batch.removeIf(write -> write.done.isDone());
            return;
        }
        if (kinds.isEmpty()) {
            batch.clear();
            return;
        }
        timing.add(System.nanoTime() - started);
        if (faultLogged) {
            LOG.info("Storing again");
            faultLogged = false;
        }
        healthy = true;
        consequences.forEach(GroupCommit::runConsequence);
        batch.forEach(Write::complete);
        batch.clear();
    }

    private Sql connect() {
        try {
            Connection opened = engine.connectWriter();
            opened.setAutoCommit(false);
            return new Sql(opened, engine.isShared());
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
    }

    private static void runConsequence(Runnable consequence) {
        try {
            consequence.run();
        } catch (RuntimeException e) {
            LOG.error("What follows from a write failed", e);
        }
    }

    private void noteFault(RuntimeException fault) {
        if (!faultLogged && logLimit.tryAcquire()) {
            LOG.error("Cannot store, so nothing is acknowledged: {}", fault.toString());
            faultLogged = true;
        }
        healthy = false;
    }

    private void disconnect() {
        Sql old = connection;
        connection = null;
        if (old != null) {
            try {
                old.close();
            } catch (StoreException e) {
                LOG.debug("The connection did not close cleanly", e);
            }
        }
    }

    /** Commits what is waiting, then stops. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        Uninterruptibles.joinUninterruptibly(thread);
    }

    private static final class Write<I, O> {
        final CompletableFuture<O> done = new CompletableFuture<>();
        final Bulk<I, O> bulk;
        private final I item;
        private @Nullable O result;

        Write(Bulk<I, O> bulk, I item) {
            this.bulk = bulk;
            this.item = item;
        }

        /** Runs all the writes that share this one's bulk, and so its types. */
        @SuppressWarnings("unchecked")
        void runWith(Sql sql, List<Write<?, ?>> kind) {
            List<Write<I, O>> writes = (List<Write<I, O>>) (List<?>) kind;
            List<O> results = bulk.write(sql, Lists.transform(writes, write -> write.item));
            for (int i = 0; i < writes.size(); i++) {
                writes.get(i).result = results.get(i);
            }
        }

        void complete() {
            done.complete(result);
        }
    }
}
