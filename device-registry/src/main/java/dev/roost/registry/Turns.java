package dev.roost.registry;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs work for many owners, such as devices, on all cores, and for each owner one piece at a time, in the order given. A turn lasts
 * until its future completes, so the next one sees what it stored, and no thread waits for the disk meanwhile.
 */
public final class Turns<K> implements AutoCloseable {
    private static final int PER_OWNER = 1024;
    private static final int QUARTERS = 4;

    /** Anyone can send in an owner's name, so the last quarter of its line is kept for trusted senders. */
    private static final int UNTRUSTED_QUARTERS = 3;

    private static final int ATTEMPTS = 16;
    private static final long BUDGET_BYTES = 32 << 20;
    private static final int OVERHEAD_BYTES = 2048;
    private static final Duration CLOSING_TIME = Duration.ofSeconds(20);

    /** A sensor sends again after 2 s, so a long wait for a core would turn all work into work on copies. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** More than triage lets strangers and suspects bring in, so that their flood alone never refuses a known sensor. */
    private static final int CROWD = 3072;

    /** An owner has a line only while it has work. The head of the line is the turn in progress. */
    private final ConcurrentHashMap<K, Line<K>> lines = new ConcurrentHashMap<>();

    private final AtomicLong waitingBytes = new AtomicLong();

    /** Each turn in progress holds one permit, and work that must be alone takes them all. */
    private final Semaphore permits = new Semaphore(Integer.MAX_VALUE, true);

    /** It holds at most one entry for each line, so the budget bounds it too. */
    private final BlockingQueue<Runnable> waitingForCore = new LinkedBlockingQueue<>();

    private final ExecutorService workers;
    private final Ticker ticker;
    private volatile boolean runningLate;
    private volatile boolean closing;

    /** One piece of an owner's work. */
    public interface Turn<T> {
        CompletableFuture<T> start() throws Refusal;
    }

    /** How much of its line a piece of work may use. */
    private enum Share {
        PART,
        WHOLE,
        UNBOUNDED
    }

    private record Waiting<K, T>(K owner, long weight, Turn<T> turn, CompletableFuture<T> result) {}

    private static final class Line<K> {
        final ArrayDeque<Waiting<K, ?>> waiting = new ArrayDeque<>(1);
        long weight;
    }

    public Turns(String name, int threads) {
        this(name, threads, Ticker.systemTicker());
    }

    Turns(String name, int threads, Ticker ticker) {
        this.ticker = ticker;
        AtomicInteger count = new AtomicInteger();
        workers = new ThreadPoolExecutor(threads, threads, 0, TimeUnit.SECONDS, waitingForCore, task -> {
            Thread thread = new Thread(task, name + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Queues the work for a message of that size, or refuses it as {@code overloaded}. It may use the whole line. */
    public <T> CompletableFuture<T> forMessage(K owner, int bytes, Turn<T> turn) {
        return forMessage(owner, bytes, true, turn);
    }

    /** The same, but a message whose sender is not trusted finds the line full sooner. */
    public <T> CompletableFuture<T> forMessage(K owner, int bytes, boolean trusted, Turn<T> turn) {
        if (waitingBytes.get() > BUDGET_BYTES || (runningLate && waitingForCore.size() > CROWD)) {
            return overloaded("too many messages are waiting");
        }
        return enqueue(owner, OVERHEAD_BYTES + 2L * bytes, trusted ? Share.WHOLE : Share.PART, turn);
    }

    /** Queues an operator's work, which no flood may crowd out. */
    public <T> CompletableFuture<T> forOperator(K owner, Turn<T> turn) {
        return enqueue(owner, OVERHEAD_BYTES, Share.UNBOUNDED, turn);
    }

    /** Runs work that touches many owners on the calling thread, while no turn is in progress. Others wait in line. */
    public <T> T alone(Supplier<T> work) {
        permits.acquireUninterruptibly(Integer.MAX_VALUE);
        try {
            return work.get();
        } finally {
            permits.release(Integer.MAX_VALUE);
        }
    }

    Executor workers() {
        return workers;
    }

    /** About how much memory the waiting work holds. */
    public long waitingBytes() {
        return waitingBytes.get();
    }

    private <T> CompletableFuture<T> enqueue(K owner, long weight, Share share, Turn<T> turn) {
        // Counted before the check, so that close() cannot miss it.
        waitingBytes.addAndGet(weight);
        if (closing) {
            waitingBytes.addAndGet(-weight);
            return overloaded("the gateway is stopping");
        }
        Waiting<K, T> waiting = new Waiting<>(owner, weight, turn, new CompletableFuture<>());
        int[] ahead = new int[1];
        lines.compute(owner, (key, existing) -> {
            Line<K> line = existing == null ? new Line<>() : existing;
            ahead[0] = existing != null && isFull(line, share) ? -1 : line.waiting.size();
            if (ahead[0] >= 0) {
                line.waiting.add(waiting);
                line.weight += weight;
            }
            return line;
        });
        if (ahead[0] < 0) {
            waitingBytes.addAndGet(-weight);
            return overloaded("too many messages for the same device or resource are waiting");
        }
        if (ahead[0] == 0) {
            schedule(waiting, 1);
        }
        return waiting.result;
    }

    /** A line may hold half as much as is still free, so that however many are long, a new one finds room. */
    private boolean isFull(Line<K> line, Share share) {
        int quarters = share == Share.PART ? UNTRUSTED_QUARTERS : QUARTERS;
        return share != Share.UNBOUNDED
                && (line.waiting.size() >= PER_OWNER * quarters / QUARTERS
                        || line.weight > (BUDGET_BYTES - waitingBytes.get()) / 2 * quarters / QUARTERS);
    }

    private void schedule(Waiting<K, ?> waiting, int attempt) {
        long readySince = ticker.read();
        workers.execute(() -> run(waiting, attempt, readySince));
    }

    private <T> void run(Waiting<K, T> waiting, int attempt, long readySince) {
        permits.acquireUninterruptibly();
        runningLate = ticker.read() - readySince > PATIENCE_NANOS;
        try {
            var unused = waiting.turn.start().whenComplete((value, failure) -> {
                if (failure == null || !(Throwables.getRootCause(failure) instanceof Outdated)) {
                    finish(waiting, value, failure);
                } else if (attempt == ATTEMPTS) {
                    finish(waiting, null, new Refusal(Reason.OVERLOADED, "other gateways keep changing this"));
                } else {
                    permits.release();
                    schedule(waiting, attempt + 1);
                }
            });
        } catch (Refusal | RuntimeException | StackOverflowError e) {
            finish(waiting, null, e);
        }
    }

    private <T> void finish(Waiting<K, T> waiting, @Nullable T value, @Nullable Throwable failure) {
        if (failure == null) {
            waiting.result.complete(value);
        } else {
            waiting.result.completeExceptionally(failure);
        }
        permits.release();
        // The next turn goes to the back of the pool's queue, so that a busy owner cannot hold a core.
        lines.compute(waiting.owner, (key, line) -> {
            requireNonNull(line).waiting.remove();
            line.weight -= waiting.weight;
            Waiting<K, ?> next = line.waiting.peek();
            if (next == null) {
                return null;
            }
            schedule(next, 1);
            return line;
        });
        waitingBytes.addAndGet(-waiting.weight);
    }

    private static <T> CompletableFuture<T> overloaded(String explanation) {
        return failedFuture(new Refusal(Reason.OVERLOADED, explanation));
    }

    /** Refuses new work, and finishes what was taken. */
    @Override
    public void close() {
        closing = true;
        long deadline = System.nanoTime() + CLOSING_TIME.toNanos();
        while (waitingBytes.get() > 0 && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
        workers.shutdown();
    }
}
