package dev.roost.broker.coap;

import dev.roost.broker.plain.PlainTopic;
import dev.roost.broker.plain.PlainTopics;
import dev.roost.broker.plain.TopicData;
import dev.roost.broker.plain.TopicProperties;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import java.util.List;
import java.util.OptionalLong;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** The data of unsigned clients' topics, at the path that each has as its {@code topic-data}. */
public final class PlainDataResource implements Resource {
    /** The allowance has room for one more within a second, whatever the rate. */
    private static final int RETRY_SECONDS = 1;

    private final PlainTopics plain;
    private final Subscribers subscribers;

    public PlainDataResource(PlainTopics plain, Subscribers subscribers) {
        this.plain = plain;
        this.subscribers = subscribers;
        plain.onChange((topic, change) ->
                subscribers.of(topic.dataUri()).ifPresent(audience -> tell(audience, topic, change)));
    }

    @Override
    public boolean serves(List<String> path) {
        return (path.size() > 2 && path.get(0).equals("ps") && path.get(1).equals("data"))
                || idAt(path).isPresent();
    }

    @Override
    public int bodyLimit(Call call) {
        return Unsigned.bodyLimit(plain, call);
    }

    @Override
    public void handle(Call call) throws Refusal {
        boolean writes = call.method() == Code.PUT || call.method() == Code.DELETE;
        if (writes && call.contentFormat() != ContentFormat.COSE_SIGN1) {
            plain.rights().requireMayWritePlain(call.peerIdentity());
        }
        long id = idAt(call.path()).orElseThrow(() -> new Refusal(Reason.UNKNOWN_TOPIC, "there is no such topic"));
        if (writes) {
            plain.requireOwn(id, call.peerIdentity());
        }
        switch (call.method()) {
            case GET -> read(call, plain.require(id));
            case PUT -> publish(call, id);
            case DELETE -> call.respondWhen(plain.deleteData(id), topic -> Answer.of(ResponseCode.DELETED));
            default -> call.respond(Answer.onlyMethods("GET, PUT and DELETE"));
        }
    }

    private void read(Call call, PlainTopic topic) throws Refusal {
        PlainTopics.requireData(topic);
        TopicProperties properties = topic.properties();
        subscribers.read(
                call,
                topic.dataUri(),
                properties.maxSubscribers(),
                observation -> observation.checkEvery(properties.observerCheck()),
                () -> {
                    PlainTopic current = plain.require(topic.id());
                    return Publication.of(current, PlainTopics.requireData(current));
                });
    }

    private void publish(Call call, long id) {
        if (plain.mayPublish(id)) {
            call.respondWhen(
                    plain.publish(id, new TopicData(call.contentFormat(), call.payload())),
                    first -> Answer.of(first ? ResponseCode.CREATED : ResponseCode.CHANGED));
        } else {
            call.respond(Answer.error(
                            ResponseCode.TOO_MANY_REQUESTS,
                            "too-fast",
                            "a topic takes " + plain.bounds().publishRate() + " publications a second")
                    .withMaxAge(RETRY_SECONDS));
        }
    }

    private static void tell(Audience audience, PlainTopic topic, PlainTopics.Change change) {
        switch (change) {
            case PUBLISHED ->
                audience.publish(Publication.of(topic, topic.data().orElseThrow()));
            case WITHDRAWN ->
                audience.keepOnly(0, new Refusal(Reason.UNKNOWN_TOPIC, "the topic's data has been deleted"));
            case CONFIGURED -> {
                audience.keepOnly(
                        topic.properties().maxSubscribers(),
                        new Refusal(Reason.UNKNOWN_TOPIC, "max-subscribers has been lowered"));
                audience.members()
                        .forEach(member -> member.observation()
                                .checkEvery(topic.properties().observerCheck()));
            }
        }
    }

    private OptionalLong idAt(List<String> path) {
        if (path.stream().anyMatch(segment -> segment.contains("/"))) {
            return OptionalLong.empty();
        }
        return plain.idOfData("/" + String.join("/", path));
    }
}
