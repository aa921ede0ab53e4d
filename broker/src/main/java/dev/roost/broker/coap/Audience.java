package dev.roost.broker.coap;

import com.google.common.collect.EvictingQueue;
import dev.roost.verifier.Refusal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;

/** The subscribers of one topic, and the versions on their way to them. Whoever publishes never waits for them. */
final class Audience {
    /** If the fan-out falls further behind, the oldest versions are skipped. */
    private static final int BACKLOG = 32;

    private final Set<Subscription> subscriptions = new LinkedHashSet<>();
    private final Queue<Publication> backlog = EvictingQueue.create(BACKLOG);
    private final Executor fanOut;
    private boolean draining;

    Audience(Executor fanOut) {
        this.fanOut = fanOut;
    }

    synchronized void add(Subscription subscription) {
        subscriptions.add(subscription);
    }

    synchronized void remove(Subscription subscription) {
        subscriptions.remove(subscription);
    }

    synchronized int size() {
        return subscriptions.size();
    }

    /** Oldest first. */
    synchronized List<Subscription> members() {
        return List.copyOf(subscriptions);
    }

    synchronized void publish(Publication publication) {
        backlog.add(publication);
        if (!draining) {
            draining = true;
            fanOut.execute(this::deliverNext);
        }
    }

    /** Ends all but the oldest subscriptions, after what was published before has reached them. */
    void keepOnly(long kept, Refusal lastWord) {
        List<Subscription> leaving;
        List<Publication> undelivered;
        synchronized (this) {
            leaving = subscriptions.stream().skip(kept).toList();
            leaving.forEach(subscriptions::remove);
            undelivered = List.copyOf(backlog);
        }
        if (!leaving.isEmpty()) {
            fanOut.execute(() -> leaving.forEach(subscription -> {
                undelivered.forEach(subscription::offer);
                subscription.end(lastWord);
            }));
        }
    }

    private void deliverNext() {
        Publication next;
        List<Subscription> members;
        synchronized (this) {
            next = backlog.poll();
            members = members();
            draining = !backlog.isEmpty();
            if (draining) {
                fanOut.execute(this::deliverNext);
            }
        }
        if (next != null) {
            members.forEach(subscription -> subscription.offer(next));
        }
    }
}
