package dev.roost.coap;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs reads off the receiving thread, with bounds on how many wait and for how long. */
final class Background implements AutoCloseable {
    private static final int WAITING = 2048;

    /** Long enough for a full queue of cheap reads, as when all observers subscribe at once. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final Duration CLOSING_TIME = Duration.ofSeconds(5);

    private final ThreadPoolExecutor pool;
    private final Ticker ticker;

    Background(int threads, Ticker ticker) {
        this.ticker = ticker;
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(WAITING),
                new ThreadFactoryBuilder()
                        .setNameFormat("roost-read-%d")
                        .setDaemon(true)
                        .build());
    }

    /** Runs the job, or says why it failed or was not run. */
    void run(Call.Job job, Consumer<Exception> onFailure) {
        long queuedAt = ticker.read();
        try {
            pool.execute(() -> {
                try {
                    if (ticker.read() - queuedAt > PATIENCE_NANOS) {
                        throw new Refusal(Reason.OVERLOADED, "the reads before this one took too long");
                    }
                    job.run();
                } catch (Refusal | RuntimeException e) {
                    onFailure.accept(e);
                }
            });
        } catch (RejectedExecutionException e) {
            onFailure.accept(new Refusal(Reason.OVERLOADED, "too many reads are waiting"));
        }
    }

    int waiting() {
        return pool.getQueue().size();
    }

    @Override
    public void close() {
        MoreExecutors.shutdownAndAwaitTermination(pool, CLOSING_TIME);
    }
}
