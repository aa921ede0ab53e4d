package dev.roost.app.watch;

import dev.roost.verifier.Counter;
import dev.roost.verifier.Outcome;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.Topic;
import dev.roost.verifier.VerifiedReading;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.eclipse.californium.core.coap.Response;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a topic's responses are readings to show. A device has one counter, but its topics' notifications
 * arrive in any order, so the number must rise within each topic; the signature ties a reading to its topic.
 */
final class TopicJudge {
    private final Watcher.Context context;
    private final Topic topic;
    private final BooleanSupplier onlyTopic;
    private @Nullable VerifiedReading shown;
    private byte @Nullable [] lastRefused;

    TopicJudge(Watcher.Context context, Topic topic, BooleanSupplier onlyTopic) {
        this.context = context;
        this.topic = topic;
        this.onlyTopic = onlyTopic;
    }

    void notification(Response response, boolean overtaken) {
        verify(response, overtaken).ifPresent(this::show);
    }

    void renewalAnswer(Response response, boolean overtaken) {
        verify(response, overtaken)
                .filter(reading -> shown == null || context.conditions().wouldNotify(shown, reading))
                .ifPresent(this::show);
    }

    private Optional<VerifiedReading> verify(Response response, boolean overtaken) {
        try {
            Outcome outcome = context.verifier()
                    .verifyForwarded(
                            onlyTopic.getAsBoolean() ? topic.asOnlyTopic() : topic,
                            response.getPayload(),
                            response.getOptions().getContentFormat(),
                            shown == null ? Counter.START : shown.counter());
            return outcome instanceof VerifiedReading reading ? Optional.of(reading) : Optional.empty();
        } catch (Refusal refusal) {
            // A datagram that a newer one overtook is not a lie, and one lie is not reported at every renewal.
            if (!(overtaken && refusal.reason() == Reason.REPLAY)
                    && !Arrays.equals(response.getPayload(), lastRefused)) {
                lastRefused = response.getPayload();
                context.listener().refused("a reading of " + topic.target(), refusal);
            }
            return Optional.empty();
        }
    }

    private void show(VerifiedReading reading) {
        shown = reading;
        lastRefused = null;
        context.listener().reading(reading);
    }
}
