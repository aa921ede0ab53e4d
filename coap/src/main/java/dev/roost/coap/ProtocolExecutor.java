package dev.roost.coap;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.ArrayDeque;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * Runs Californium's protocol work on the thread that causes it. A datagram is thus handled by the thread that
 * received it, before the next one is read: arrival order holds, and the only queue is the socket's own bounded one.
 * Timers and notifications use the one thread of the pool.
 */
final class ProtocolExecutor extends ScheduledThreadPoolExecutor {
    private static final ThreadLocal<Backlog> BACKLOG = ThreadLocal.withInitial(Backlog::new);

    ProtocolExecutor() {
        super(
                1,
                new ThreadFactoryBuilder()
                        .setNameFormat("roost-coap")
                        .setDaemon(true)
                        .build());
        setRemoveOnCancelPolicy(true);
    }

    /** Runs the task and all that it submits. Those wait until it returns, since it submits them holding locks. */
    void runHere(Runnable task) {
        Backlog backlog = BACKLOG.get();
        if (backlog.running) {
            task.run();
            return;
        }
        backlog.running = true;
        try {
            for (Runnable next = task; next != null; next = backlog.tasks.poll()) {
                next.run();
            }
        } finally {
            backlog.running = false;
            // After an exception, other exchanges must still get their turn.
            for (Runnable left = backlog.tasks.poll(); left != null; left = backlog.tasks.poll()) {
                super.execute(left);
            }
        }
    }

    /** Runs the task on the pool's thread, so that the caller is not held up. */
    void runLater(Runnable task) {
        if (!isShutdown()) {
            super.execute(() -> runHere(task));
        }
    }

    @Override
    public void execute(Runnable task) {
        Backlog backlog = BACKLOG.get();
        if (backlog.running) {
            backlog.tasks.add(task);
        } else {
            super.execute(task);
        }
    }

    private static final class Backlog {
        final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
        boolean running;
    }
}
