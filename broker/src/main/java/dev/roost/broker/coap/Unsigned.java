package dev.roost.broker.coap;

import dev.roost.broker.plain.PlainTopics;
import dev.roost.broker.plain.TopicProperties;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Limits;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** The checks that the resources for unsigned clients share. */
final class Unsigned {
    private Unsigned() {}

    static int bodyLimit(PlainTopics topics, Call call) {
        return topics.rights().mayWritePlain(call.peerIdentity())
                ? topics.bounds().bytes()
                : Limits.MESSAGE_BYTES;
    }

    static TopicProperties propertiesIn(Call call) throws Refusal {
        if (call.contentFormat() != TopicProperties.FORMAT && call.contentFormat() != ContentFormat.NONE) {
            throw new Refusal(Reason.UNSUPPORTED_FORMAT, "topic properties have Content-Format 606");
        }
        return TopicProperties.parse(call.payload());
    }

    static Answer showing(ResponseCode code, TopicProperties properties) {
        return Answer.of(code, TopicProperties.FORMAT, properties.encode());
    }

    /** Answers 4.06 and returns true if the call accepts no topic properties. */
    static boolean refusesProperties(Call call) {
        boolean refuses = !call.accepts(TopicProperties.FORMAT);
        if (refuses) {
            call.respond(Answer.notAcceptable("Content-Format 606"));
        }
        return refuses;
    }
}
