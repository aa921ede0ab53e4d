package dev.roost.app.sensor;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.Notices;
import dev.roost.app.client.Reply;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** Paces the attempts to get one message through, and ends them when the time allowed is over. */
final class Attempts {
    private static final long FIRST_WAIT_MILLIS = 1_000;
    private static final long LONGEST_WAIT_MILLIS = 30_000;
    private static final Duration UNLIMITED = Duration.ofDays(1);

    private final Clock clock;
    private final Pause pause;
    private final Notices notices;
    private final Optional<Instant> deadline;
    private long waitMillis = FIRST_WAIT_MILLIS;
    private boolean hurried;

    Attempts(Sensor.Settings settings, Notices notices) {
        this.clock = settings.clock();
        this.pause = settings.pause();
        this.notices = notices;
        deadline = settings.timeout().map(clock.instant()::plus);
    }

    Duration remaining() {
        return deadline.map(end -> Duration.between(clock.instant(), end)).orElse(UNLIMITED);
    }

    /** Waits about twice as long as last time. The jitter keeps sensors that failed together from retrying together. */
    void backOff(String trouble) throws InterruptedException {
        long millis = ThreadLocalRandom.current().nextLong(waitMillis * 3 / 4, waitMillis + 1);
        waitMillis = Math.min(2 * waitMillis, LONGEST_WAIT_MILLIS);
        waitFor(Duration.ofMillis(millis), trouble);
    }

    /** For trouble that the next attempt should cure: no wait the first time, but no tight loop if it does not. */
    void retryPromptly(String trouble) throws InterruptedException {
        if (hurried) {
            backOff(trouble);
        } else {
            hurried = true;
            waitFor(Duration.ZERO, trouble);
        }
    }

    /** Waits as long as a 5.03 asks, or backs off after any other failure of the gateway or the network. */
    void waitOut(Reply reply) throws InterruptedException {
        if (reply instanceof Reply.Answer answer
                && answer.code() == ResponseCode.SERVICE_UNAVAILABLE
                && !answer.maxAge().isZero()) {
            waitFor(
                    answer.maxAge(),
                    "the gateway asks for a pause of " + answer.maxAge().toSeconds() + " s (" + reply.describe() + ")");
        } else {
            backOff(reply instanceof Reply.Silence ? reply.describe() : "the gateway answered " + reply.describe());
        }
    }

    private void waitFor(Duration time, String trouble) throws InterruptedException {
        if (deadline.isPresent() && time.compareTo(remaining()) >= 0) {
            throw new CommandFailure("gave up: " + trouble);
        }
        notices.say("Still trying: " + trouble);
        pause.take(time);
    }
}
