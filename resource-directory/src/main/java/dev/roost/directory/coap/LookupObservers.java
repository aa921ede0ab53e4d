package dev.roost.directory.coap;

import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Observation;
import dev.roost.directory.Directory;
import dev.roost.directory.Lookup;
import dev.roost.directory.Registration;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Sha256;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Observed lookups. Each is run again only when a change or an expiry touches it, and sent only if it then differs. */
public final class LookupObservers {
    private static final int MAX_OBSERVERS = 1000;
    private static final int MAX_CHANGES = 1000;

    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
    private final BlockingQueue<Registration> changes = new ArrayBlockingQueue<>(MAX_CHANGES);
    private final AtomicBoolean overflowed = new AtomicBoolean();
    private final Directory directory;
    private final Clock clock;

    public LookupObservers(Directory directory, Clock clock) {
        this.directory = directory;
        this.clock = clock;
        directory.onChange(registration -> {
            if (!watches.isEmpty() && !changes.offer(registration)) {
                overflowed.set(true);
            }
        });
    }

    boolean hasRoom() {
        return watches.size() < MAX_OBSERVERS;
    }

    void add(Lookup lookup, Observation observation, Call call) {
        Watch watch = new Watch(lookup, observation);
        watches.add(watch);
        observation.onEnd(() -> watches.remove(watch));
        observation.onCheck(() -> watch.refresh(true));
        call.inBackground(() -> watch.refresh(false), observation::send);
    }

    /** Notifies whom it concerns. Call it often, from a thread that may take its time. */
    public void notifyChanges() {
        boolean all = overflowed.getAndSet(false);
        List<Registration> changed = new ArrayList<>();
        changes.drainTo(changed);
        long now = clock.millis();
        for (Watch watch : watches) {
            if (all
                    || now >= watch.validUntil
                    || changed.stream()
                            .anyMatch(registration ->
                                    !watch.lookup.select(registration).isEmpty())) {
                watch.refresh(false);
            }
        }
    }

    private final class Watch {
        final Lookup lookup;
        final Observation observation;
        volatile long validUntil = Long.MAX_VALUE;
        private byte[] sentHash = {};

        Watch(Lookup lookup, Observation observation) {
            this.lookup = lookup;
            this.observation = observation;
        }

        synchronized void refresh(boolean evenIfUnchanged) {
            try {
                Directory.Result result = directory.find(lookup);
                validUntil = result.validUntil();
                byte[] hash = Sha256.truncated(result.document());
                if (evenIfUnchanged || !Arrays.equals(hash, sentHash)) {
                    sentHash = hash;
                    observation.send(Answer.content(ContentFormat.LINK_FORMAT, result.document()));
                }
            } catch (Refusal tooLarge) {
                observation.send(Answer.refusing(tooLarge));
            }
        }
    }
}
