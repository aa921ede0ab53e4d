package dev.roost.app.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.LongMath;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.micronaut.http.HttpStatus;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded number of long answers, which take turns on one thread. Each is asked for more only when its connection
 * can take more, so a client that does not read costs one piece of memory and no time.
 */
final class Streams implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Streams.class);
    private static final long PAUSE_MILLIS = 50;

    private final ScheduledThreadPoolExecutor thread;
    private final Set<Answer> answers = ConcurrentHashMap.newKeySet();
    private final Semaphore places;
    private final String whenFull;

    /** What an answer has to say next. */
    sealed interface Step {}

    /** More of the answer. Empty text asks for another turn at once. */
    record Piece(String text) implements Step {}

    /** There is nothing to say, for now or for good. */
    enum Silence implements Step {
        WAIT,
        END
    }

    Streams(String name, int most, String whenFull) {
        thread = new ScheduledThreadPoolExecutor(
                1,
                new ThreadFactoryBuilder()
                        .setNameFormat("roost-" + name)
                        .setDaemon(true)
                        .build(),
                new ThreadPoolExecutor.DiscardPolicy());
        places = new Semaphore(most);
        this.whenFull = whenFull;
        // A client that has stopped reading gets no turns, and would keep its place.
        var unused =
                thread.scheduleWithFixedDelay(() -> answers.forEach(Answer::cutOffIfRevoked), 1, 1, TimeUnit.SECONDS);
    }

    Publisher<byte[]> open(Caller caller, Supplier<Step> source) {
        if (places.availablePermits() == 0) {
            throw full();
        }
        // The place is taken only now, since an answer that is never sent would not give it back.
        return subscriber -> {
            Answer answer = new Answer(caller, source, subscriber, places.tryAcquire());
            boolean placed = answer.open.get();
            if (placed) {
                answers.add(answer);
            }
            subscriber.onSubscribe(answer);
            if (!placed) {
                subscriber.onError(full());
            }
        };
    }

    private Problem full() {
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, whenFull);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private final class Answer implements Subscription {
        private final Caller caller;
        private final Supplier<Step> source;
        private final Subscriber<? super byte[]> subscriber;
        private final AtomicBoolean open;
        private long demand;

        Answer(Caller caller, Supplier<Step> source, Subscriber<? super byte[]> subscriber, boolean placed) {
            this.caller = caller;
            this.source = source;
            this.subscriber = subscriber;
            open = new AtomicBoolean(placed);
        }

        @Override
        public void request(long pieces) {
            thread.execute(() -> {
                boolean resting = demand == 0;
                demand = LongMath.saturatedAdd(demand, pieces);
                if (resting) {
                    takeTurn();
                }
            });
        }

        @Override
        public void cancel() {
            if (open.getAndSet(false)) {
                answers.remove(this);
                places.release();
            }
        }

        private void cutOffIfRevoked() {
            if (open.get() && !caller.isWelcome()) {
                cancel();
                subscriber.onError(new Problem(HttpStatus.UNAUTHORIZED, "the token has been revoked"));
            }
        }

        private void takeTurn() {
            cutOffIfRevoked();
            if (!open.get()) {
                return;
            }
            Step step;
            try {
                step = source.get();
            } catch (RuntimeException e) {
                LOG.warn("An HTTP answer was cut off: {}", e.toString());
                cancel();
                subscriber.onError(e);
                return;
            }
            if (step == Silence.END) {
                cancel();
                subscriber.onComplete();
                return;
            }
            if (step instanceof Piece piece && !piece.text().isEmpty()) {
                demand--;
                subscriber.onNext(piece.text().getBytes(UTF_8));
            }
            if (demand > 0) {
                var unused =
                        thread.schedule(this::takeTurn, step == Silence.WAIT ? PAUSE_MILLIS : 0, TimeUnit.MILLISECONDS);
            }
        }
    }
}
