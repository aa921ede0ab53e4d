package dev.roost.verifier;

import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.Senml;
import dev.roost.verifier.internal.Window;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges signed readings. It is immutable and safe for any number of threads; the caller keeps one {@link Counter}
 * for each device, and passes that device's messages in one at a time.
 */
public final class Verifier {
    /** The Content-Format to pass for a message that came without one. */
    public static final int NO_CONTENT_FORMAT = -1;

    private static final int DEFAULT_WINDOW = 1024;

    private final Window window;
    private final @Nullable Duration maxAge;
    private final boolean weakCurves;
    private final Clock clock;

    private Verifier(Window window, @Nullable Duration maxAge, boolean weakCurves, Clock clock) {
        this.window = window;
        this.maxAge = maxAge;
        this.weakCurves = weakCurves;
        this.clock = clock;
    }

    /** A window of 1,024, no limit on age, no weak curves, and the system's clock. */
    public static Verifier create() {
        return new Verifier(new Window(DEFAULT_WINDOW), null, false, Clock.systemUTC());
    }

    /** Sets how far above the last accepted number a reading that comes straight from a sensor may be. */
    public Verifier withWindow(long size) {
        return new Verifier(new Window(size), maxAge, weakCurves, clock);
    }

    /** Refuses a reading unless its newest record has an absolute time, at most this old and at most 60 s ahead. */
    public Verifier withMaxAge(Duration age) {
        if (age.isNegative() || age.isZero()) {
            throw new IllegalArgumentException("the maximum age must be above zero");
        }
        return new Verifier(window, age, weakCurves, clock);
    }

    /** Accepts keys on curves of under 250 bits, which only old hardware needs. */
    public Verifier allowingWeakCurves() {
        return new Verifier(window, maxAge, true, clock);
    }

    public Verifier withClock(Clock clock) {
        return new Verifier(window, maxAge, weakCurves, clock);
    }

    /** Judges a reading as its sensor sent it: the number may be shortened, and must lie within the window. */
    public Outcome verify(Topic topic, byte[] message, int contentFormat, Counter last) throws Refusal {
        Envelope envelope = requireFit(topic, Envelope.parse(message, contentFormat));
        return judge(topic, envelope, window.expand(envelope.number(), last.sequence()), last);
    }

    /**
     * Judges a reading as a gateway serves it: the number is whole, and may be any distance above the last one, since
     * a subscriber does not see every reading. Keep one counter for each topic here: topics arrive in no fixed order.
     */
    public Outcome verifyForwarded(Topic topic, byte[] message, int contentFormat, Counter last) throws Refusal {
        Envelope envelope = requireFit(topic, Envelope.parseForwarded(message, contentFormat));
        long sequence = envelope.number().whole();
        if (sequence < last.sequence()) {
            throw Window.replay(last.sequence());
        }
        return judge(topic, envelope, sequence, last);
    }

    private Envelope requireFit(Topic topic, Envelope envelope) throws Refusal {
        if (!envelope.namesTarget() && !topic.isOnlyTopic()) {
            throw new Refusal(Reason.MALFORMED, "jss.protected needs a url unless the device has just one topic");
        }
        envelope.requireFit(topic.key().point().curve(), weakCurves);
        return envelope;
    }

    private Outcome judge(Topic topic, Envelope envelope, long sequence, Counter last) throws Refusal {
        DeviceKey key = topic.key();
        String target = topic.target();
        Counter counter = Counter.of(sequence, envelope.fingerprint(target));
        if (sequence == last.sequence()) {
            if (counter.equals(last) && envelope.isSignedBy(key.point(), key.identity(), target, sequence)) {
                return Outcome.Repeat.INSTANCE;
            }
            throw Window.replay(sequence);
        }
        envelope.requireSignedBy(key.point(), key.identity(), target, sequence);

        Instant now = Instant.ofEpochMilli(clock.millis());
        List<ResolvedRecord> records = envelope.records(topic.path(), now);
        if (maxAge != null) {
            Senml.requireFresh(records, maxAge, now);
        }
        return new VerifiedReading(topic, counter, now, records, envelope);
    }
}
