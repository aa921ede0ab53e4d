package dev.roost.broker.coap;

import dev.roost.broker.condition.Conditions;
import dev.roost.broker.condition.Pacer;
import dev.roost.broker.condition.Sample;
import dev.roost.coap.Answer;
import dev.roost.coap.Observation;
import dev.roost.verifier.Refusal;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One observer of one topic. It takes versions from any thread, and never goes back to an older one. */
final class Subscription {
    private static final Sample UNTESTED = new Sample.Other();

    private final Observation observation;
    private final int accept;
    private final Conditions conditions;
    private final Clock clock;
    private @Nullable Publication latest;
    private @Nullable Pacer pacer;
    private int firstFormat;

    Subscription(Observation observation, int accept, Conditions conditions, Clock clock) {
        this.observation = observation;
        this.accept = accept;
        this.conditions = conditions;
        this.clock = clock;
        observation.onCheck(this::report);
        if (conditions.confirmable()) {
            observation.confirmAll();
        }
    }

    Observation observation() {
        return observation;
    }

    boolean isTimed() {
        return conditions.isTimed();
    }

    synchronized void offer(Publication publication) {
        if (latest != null && publication.version() <= latest.version()) {
            return;
        }
        latest = publication;
        Sample sample = conditions.testsValue() ? publication.sample() : UNTESTED;
        if (pacer != null) {
            pacer.take(sample);
            reportIfDue();
            return;
        }
        try {
            conditions.requireFit(sample);
        } catch (Refusal refusal) {
            end(refusal);
            return;
        }
        pacer = new Pacer(conditions, sample, clock.millis());
        firstFormat = publication.answer(accept).contentFormat();
        report();
    }

    synchronized void reportIfDue() {
        if (pacer != null && pacer.isDue(clock.millis())) {
            report();
        }
    }

    void end(Refusal refusal) {
        observation.send(Answer.refusing(refusal));
    }

    private synchronized void report() {
        if (latest == null || pacer == null) {
            return;
        }
        pacer.markReported(clock.millis());
        Answer answer = latest.answer(accept);
        if (answer.isSuccess() && answer.contentFormat() != firstFormat) {
            // RFC 7641, section 4.2: all notifications have the first one's format.
            answer = Answer.notAcceptable("Content-Format " + answer.contentFormat() + " now; subscribe again");
        }
        long maxAge = conditions.maxPeriod().map(Duration::toSeconds).orElse(Long.MAX_VALUE);
        observation.send(
                answer.isSuccess() && maxAge < Observation.MAX_AGE_SECONDS ? answer.withMaxAge(maxAge) : answer);
    }
}
