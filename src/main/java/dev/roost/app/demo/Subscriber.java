package dev.roost.app.demo;

import com.google.common.base.Stopwatch;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.watch.Watcher;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.VerifiedReading;
import java.util.ArrayDeque;
import java.util.Queue;

/** The demo's application: a watcher from which readings are taken one by one. */
final class Subscriber implements Watcher.Listener {
    private final Queue<VerifiedReading> verified = new ArrayDeque<>();

    VerifiedReading next(Watcher watcher) throws InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        while (verified.isEmpty()) {
            Demo.expect(waited.elapsed().compareTo(Demo.PATIENCE) < 0, "a reading to reach the subscriber", "none");
            watcher.poll();
        }
        return verified.remove();
    }

    @Override
    public void reading(VerifiedReading reading) {
        verified.add(reading);
    }

    @Override
    public void refused(String subject, Refusal refusal) {
        throw new CommandFailure("the demo's subscriber refused " + subject + ": " + refusal.getMessage());
    }

    @Override
    public void notice(String text) {
        // The demo tells what is going on in its own words.
    }
}
