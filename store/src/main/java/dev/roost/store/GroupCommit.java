package dev.roost.store;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that writes. It runs whatever is waiting in a single transaction, so that all share one sync. */
final class GroupCommit implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);
    private static final int QUEUE = 32_768;
    private static final int BATCH = 1024;

    /** With several writers at work, commits keep this far apart, so that each carries many writes. */
    private static final long SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

    private static final int BUSY_BATCH = 3;

    private final BlockingQueue<Write<?>> queue = new ArrayBlockingQueue<>(QUEUE);
    private final Supplier<Sql> connector;
    private final Thread thread = new Thread(this::run, "roost-commit");
    private final Timing timing = new Timing();
    private @Nullable Sql connection;
    private boolean closed;
    private volatile boolean healthy = true;

    GroupCommit(Supplier<Sql> connector) {
        this.connector = connector;
        thread.setDaemon(true);
        thread.start();
    }

    <T> CompletableFuture<T> submit(Function<Sql, T> work) {
        Write<T> write = new Write<>(work);
        synchronized (this) {
            if (closed || !queue.offer(write)) {
                return failedFuture(new StoreException("the database takes no more writes now"));
            }
        }
        return write.done;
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
        List<Write<?>> batch = new ArrayList<>();
        try {
            while (!isDrained()) {
                Write<?> first = queue.poll(50, TimeUnit.MILLISECONDS);
                if (first == null) {
                    continue;
                }
                long started = System.nanoTime();
                batch.add(first);
                queue.drainTo(batch, BATCH - 1);
                int size = batch.size();
                while (!batch.isEmpty()) {
                    attempt(batch);
                }
                timing.add(System.nanoTime() - started);
                if (size >= BUSY_BATCH && size < BATCH) {
                    LockSupport.parkNanos(started + SPACING_NANOS - System.nanoTime());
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

    /** Settles the whole batch or, if one write throws, only that one, so that the rest get another try. */
    private void attempt(List<Write<?>> batch) {
        List<Write<?>> culprits = batch;
        try {
            if (connection == null) {
                connection = connector.get();
            }
            for (int i = 0; i < batch.size(); i++) {
                culprits = batch.subList(i, i + 1);
                batch.get(i).run(connection);
            }
            culprits = batch;
            connection.commit();
        } catch (RuntimeException e) {
            // After a failure the driver may no longer know whether a transaction is open.
            disconnect();
            if (healthy) {
                LOG.error("Cannot store, so nothing is acknowledged: {}", e.toString());
            }
            healthy = false;
            culprits.forEach(write -> write.done.completeExceptionally(e));
            culprits.clear();
            return;
        }
        if (!healthy) {
            LOG.info("Storing again");
        }
        healthy = true;
        batch.forEach(Write::complete);
        batch.clear();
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
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static final class Write<T> {
        final CompletableFuture<T> done = new CompletableFuture<>();
        private final Function<Sql, T> work;
        private @Nullable T result;

        Write(Function<Sql, T> work) {
            this.work = work;
        }

        void run(Sql sql) {
            result = work.apply(sql);
        }

        void complete() {
            done.complete(result);
        }
    }
}
