package dev.roost.broker.coap;

import dev.roost.broker.History;
import dev.roost.broker.Ingest;
import dev.roost.broker.SensorTopics;
import dev.roost.broker.command.Mailboxes;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.directory.plain.Fence;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.TopicPaths;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP.Code;

/** {@code /ps/data/<identity><path>}: a sensor's signed PUT, and anyone's GET. */
public final class SensorTopicResource implements Resource {
    private static final int IDENTITY_SEGMENT = 2;

    private final Ingest ingest;
    private final Mailboxes mailboxes;
    private final SensorTopics topics;
    private final History history;
    private final Subscribers subscribers;

    public SensorTopicResource(
            Ingest ingest, Mailboxes mailboxes, SensorTopics topics, History history, Subscribers subscribers) {
        this.ingest = ingest;
        this.mailboxes = mailboxes;
        this.topics = topics;
        this.history = history;
        this.subscribers = subscribers;
        ingest.onReading(reading -> {
            if (!subscribers.isEmpty()) {
                subscribers.of(reading.topic()).ifPresent(audience -> audience.publish(Publication.of(reading)));
            }
        });
        topics.onChange(this::dismissFromLostTopics);
    }

    @Override
    public boolean serves(List<String> path) {
        return path.size() > IDENTITY_SEGMENT
                && path.get(0).equals("ps")
                && path.get(1).equals("data")
                && Fence.looksLikeIdentity(path.get(IDENTITY_SEGMENT));
    }

    /** A second copy of a reading is a repeat or a replay. */
    @Override
    public boolean toleratesDuplicates() {
        return true;
    }

    @Override
    public void handle(Call call) throws Refusal {
        Optional<Identity> identity = TopicPaths.identity(call.path().get(IDENTITY_SEGMENT));
        String path = "/"
                + String.join(
                        "/",
                        call.path().subList(IDENTITY_SEGMENT + 1, call.path().size()));
        if (call.method() == Code.PUT) {
            identity.ifPresent(call::inNameOf);
            Ingest.Incoming message = Readings.in(call);
            Identity device = identity.orElseThrow(() -> message.orWorse(upperCase()));
            Readings.answer(
                    call, ingest.onLongPath(device, path, message), () -> mailboxes.waitFor(device, !message.isBare()));
        } else if (call.method() == Code.GET) {
            read(call, identity.orElseThrow(SensorTopicResource::upperCase), path);
        } else {
            call.respond(Answer.onlyMethods("GET and PUT"));
        }
    }

    private void read(Call call, Identity identity, String path) throws Refusal {
        topics.require(identity, path);
        subscribers.read(call, TopicPaths.target(identity, path), Long.MAX_VALUE, observation -> {}, () -> {
            topics.require(identity, path);
            return Publication.of(history.latest(identity, path)
                    .orElseThrow(() -> new Refusal(Reason.UNKNOWN_TOPIC, "this topic has no reading yet")));
        });
    }

    private void dismissFromLostTopics(Identity identity) {
        String prefix = TopicPaths.target(identity, "");
        subscribers.under(prefix + "/").forEach((topic, audience) -> {
            try {
                topics.require(identity, topic.substring(prefix.length()));
            } catch (Refusal gone) {
                audience.keepOnly(0, gone);
            }
        });
    }

    private static Refusal upperCase() {
        return new Refusal(Reason.UNKNOWN_TOPIC, "an identity in a path is in lower case");
    }
}
