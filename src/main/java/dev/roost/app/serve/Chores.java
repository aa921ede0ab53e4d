package dev.roost.app.serve;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that comes round by the clock. Each chore has a thread, so that a slow one holds up no other. */
final class Chores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

    private final List<ScheduledExecutorService> threads = new ArrayList<>();
    private final RateLimiter logLimit = RateLimiter.create(1.0 / 60);

    void repeat(String name, Duration pause, Runnable chore) {
        repeatWhile(name, pause, () -> {
            chore.run();
            return true;
        });
    }

    /** The chore returns false when it is done for good. */
    void repeatWhile(String name, Duration pause, BooleanSupplier chore) {
        ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                .setNameFormat("roost-" + name)
                .setDaemon(true)
                .build());
        threads.add(thread);
        var unused = thread.scheduleWithFixedDelay(
                () -> {
                    try {
                        if (!chore.getAsBoolean()) {
                            thread.shutdown();
                        }
                    } catch (RuntimeException e) {
                        if (logLimit.tryAcquire()) {
                            LOG.warn("The chore {} failed, and will run again: {}", name, e.toString());
                        }
                    }
                },
                pause.toMillis(),
                pause.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        threads.forEach(thread -> MoreExecutors.shutdownAndAwaitTermination(thread, Duration.ofSeconds(10)));
    }
}
