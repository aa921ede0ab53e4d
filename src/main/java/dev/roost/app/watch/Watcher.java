package dev.roost.app.watch;

import com.google.common.collect.Comparators;
import dev.roost.app.client.CoapConnection;
import dev.roost.app.client.Reply;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.Verifier;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** Follows devices through one gateway. All its work is done on the thread that calls {@link #poll}. */
public final class Watcher {
    private static final int WAITING_NOTIFICATIONS = 4096;
    private static final long TICK_MILLIS = 50;

    /** Hears what a watcher finds. */
    public interface Listener {
        void reading(VerifiedReading reading);

        /** The gateway served a key or a reading that does not hold. */
        void refused(String subject, Refusal refusal);

        /** What the watcher is doing or waiting for. */
        void notice(String text);
    }

    /**
     * What every part of a watcher works with.
     *
     * @param refresh how often to ask the directory and to renew each subscription
     */
    public record Context(
            CoapConnection connection,
            Verifier verifier,
            Conditions conditions,
            Duration refresh,
            Clock clock,
            Listener listener) {
        private static final Duration RETRY = Duration.ofSeconds(1);

        /** When to ask again for something that is not there yet. */
        Instant soon() {
            return clock.instant().plus(Comparators.min(refresh, RETRY));
        }

        Instant later() {
            return clock.instant().plus(refresh);
        }
    }

    private record Notification(String target, Reply.Answer answer) {}

    private final List<WatchedDevice> devices;
    private final BlockingQueue<Notification> notifications = new ArrayBlockingQueue<>(WAITING_NOTIFICATIONS);

    public Watcher(Context context, Collection<Identity> identities) {
        devices = identities.stream()
                .distinct()
                .map(identity -> new WatchedDevice(context, identity))
                .toList();
        // What does not fit is dropped; the next renewal brings the topic's latest reading.
        context.connection().onNotification((target, answer) -> notifications.offer(new Notification(target, answer)));
    }

    /** Does what is due, and waits briefly for notifications. Call it in a loop. */
    public void poll() throws InterruptedException {
        List<Notification> arrived = new ArrayList<>();
        Optional.ofNullable(notifications.poll(TICK_MILLIS, TimeUnit.MILLISECONDS))
                .ifPresent(arrived::add);
        notifications.drainTo(arrived);
        // Answers go first, since they are older than the notifications that follow them.
        devices.forEach(WatchedDevice::advance);
        for (Notification notification : arrived) {
            devices.forEach(device -> device.notified(notification.target(), notification.answer()));
        }
    }
}
