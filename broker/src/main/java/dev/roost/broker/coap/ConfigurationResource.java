package dev.roost.broker.coap;

import dev.roost.broker.SensorTopics;
import dev.roost.broker.plain.PlainTopic;
import dev.roost.broker.plain.PlainTopics;
import dev.roost.broker.plain.TopicProperties;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.directory.plain.Fence;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.TopicPaths;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** A topic's properties: {@code /ps/<id>} for an unsigned client's, {@code /ps/<identity><path>} for a sensor's. */
public final class ConfigurationResource implements Resource {
    private final SensorTopics sensors;
    private final PlainTopics plain;

    public ConfigurationResource(SensorTopics sensors, PlainTopics plain) {
        this.sensors = sensors;
        this.plain = plain;
    }

    @Override
    public boolean serves(List<String> path) {
        return path.size() > 1 && path.get(0).equals("ps") && !path.get(1).equals("data");
    }

    @Override
    public int bodyLimit(Call call) {
        return Unsigned.bodyLimit(plain, call);
    }

    @Override
    public void handle(Call call) throws Refusal {
        if (call.method() != Code.DELETE && Unsigned.refusesProperties(call)) {
            return;
        }
        switch (call.method()) {
            case GET -> call.respond(Unsigned.showing(ResponseCode.CONTENT, properties(call.path())));
            case FETCH -> fetch(call);
            // The draft replaces with POST, and its earlier versions did with PUT.
            case POST, PUT, IPATCH ->
                call.respondWhen(
                        writable(call)
                                .update(
                                        id(call.path()),
                                        Unsigned.propertiesIn(call),
                                        call.method() == Code.IPATCH,
                                        call.site().origin()),
                        topic -> Unsigned.showing(ResponseCode.CHANGED, topic.properties()));
            case DELETE ->
                call.respondWhen(writable(call).delete(id(call.path())), deleted -> Answer.of(ResponseCode.DELETED));
            default -> call.respond(Answer.onlyMethods("GET, FETCH, POST, PUT, iPATCH and DELETE"));
        }
    }

    private void fetch(Call call) throws Refusal {
        TopicProperties properties = properties(call.path());
        if (!Set.of(TopicProperties.CBOR_FORMAT, TopicProperties.FORMAT, ContentFormat.NONE)
                .contains(call.contentFormat())) {
            throw new Refusal(Reason.UNSUPPORTED_FORMAT, "the properties to fetch are a CBOR array (60)");
        }
        call.respond(Unsigned.showing(ResponseCode.CONTENT, properties.select(call.payload())));
    }

    private TopicProperties properties(List<String> path) throws Refusal {
        Optional<Identity> identity = TopicPaths.identity(path.get(1));
        if (identity.isPresent()) {
            return TopicProperties.ofSensor(
                    identity.get(),
                    sensors.require(identity.get(), "/" + String.join("/", path.subList(2, path.size()))));
        }
        return plain.require(id(path)).properties();
    }

    private PlainTopics writable(Call call) throws Refusal {
        plain.rights().requireMayWritePlain(call.peerIdentity());
        if (Fence.looksLikeIdentity(call.path().get(1))) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "a sensor's topic is read-only");
        }
        plain.requireOwn(id(call.path()), call.peerIdentity());
        return plain;
    }

    private static long id(List<String> path) {
        return path.size() == 2 ? PlainTopic.idIn(path.get(1)) : 0;
    }
}
