package dev.roost.broker.coap;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.roost.broker.condition.Conditions;
import dev.roost.coap.Call;
import dev.roost.coap.Observation;
import dev.roost.verifier.Refusal;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Everyone who observes a topic, by the topic's path. A topic has an entry only while someone does. */
public final class Subscribers implements AutoCloseable {
    private final ConcurrentNavigableMap<String, Audience> audiences = new ConcurrentSkipListMap<>();
    private final Set<Subscription> timed = ConcurrentHashMap.newKeySet();

    /** Its queue holds a task or two for each audience, so the limit on observers bounds it. */
    private final ExecutorService fanOut = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder()
                    .setNameFormat("roost-fan-out")
                    .setDaemon(true)
                    .build(),
            new ThreadPoolExecutor.DiscardPolicy());

    private final Clock clock;

    /** Reads a topic's latest data, and may wait for it. */
    interface Source {
        Publication latest() throws Refusal;
    }

    public Subscribers(Clock clock) {
        this.clock = clock;
    }

    /** Answers a GET and, if it asks to observe and the topic has room, subscribes it. */
    void read(Call call, String topic, long maxSubscribers, Consumer<Observation> setUp, Source source) throws Refusal {
        Conditions conditions = Conditions.parse(call.query());
        Optional<Subscription> subscription = subscribe(call, topic, maxSubscribers, conditions);
        if (subscription.isEmpty()) {
            call.respondLater(() -> source.latest().answer(call.accept()));
            return;
        }
        Observation observation = subscription.get().observation();
        setUp.accept(observation);
        // Read only after subscribing, so that nothing can fall between the two.
        call.inBackground(() -> subscription.get().offer(source.latest()), observation::send);
    }

    private synchronized Optional<Subscription> subscribe(
            Call call, String topic, long maxSubscribers, Conditions conditions) {
        Audience existing = audiences.get(topic);
        if (conditions.asksTooOften() || (existing == null ? 0 : existing.size()) >= maxSubscribers) {
            return Optional.empty();
        }
        return call.observe().map(observation -> {
            Subscription subscription = new Subscription(observation, call.accept(), conditions, clock);
            audiences.computeIfAbsent(topic, first -> new Audience(fanOut)).add(subscription);
            if (subscription.isTimed()) {
                timed.add(subscription);
            }
            observation.onEnd(() -> leave(topic, subscription));
            return subscription;
        });
    }

    private synchronized void leave(String topic, Subscription subscription) {
        timed.remove(subscription);
        Audience audience = audiences.get(topic);
        if (audience != null) {
            audience.remove(subscription);
            if (audience.size() == 0) {
                audiences.remove(topic);
            }
        }
    }

    boolean isEmpty() {
        return audiences.isEmpty();
    }

    Optional<Audience> of(String topic) {
        return Optional.ofNullable(audiences.get(topic));
    }

    /** The observed topics whose paths start with the prefix. */
    Map<String, Audience> under(String prefix) {
        return audiences.subMap(prefix, prefix + Character.MAX_VALUE);
    }

    /** Sends what c.pmin has held back and what c.pmax asks for. Call it often. */
    public void notifyDue() {
        timed.forEach(Subscription::reportIfDue);
    }

    /** Lets what has been published go out. */
    @Override
    public void close() {
        MoreExecutors.shutdownAndAwaitTermination(fanOut, Duration.ofSeconds(5));
    }
}
