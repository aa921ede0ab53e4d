package dev.roost.broker.coap;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.roost.broker.StoredReading;
import dev.roost.broker.condition.Sample;
import dev.roost.broker.plain.PlainTopic;
import dev.roost.broker.plain.TopicData;
import dev.roost.coap.Answer;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.SenmlWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** One version of a topic's data. Each form of it is made once, however many subscribers there are. */
final class Publication {
    private final long version;
    private final IntFunction<Answer> renderer;
    private final Supplier<Sample> sample;
    private final Map<Integer, Answer> forms = new HashMap<>(2);

    private Publication(long version, IntFunction<Answer> renderer, Supplier<Sample> sample) {
        this.version = version;
        this.renderer = renderer;
        this.sample = Suppliers.memoize(sample::get);
    }

    static Publication of(StoredReading reading) {
        return new Publication(
                reading.position(),
                accept -> render(reading, accept),
                () -> Sample.ofPack(reading.records(), reading.path()));
    }

    static Publication of(PlainTopic topic, TopicData data) {
        return new Publication(
                topic.version(),
                accept -> render(data, accept),
                () -> Sample.ofData(data.contentFormat(), data.bytes(), topic.dataUri()));
    }

    private static Answer render(StoredReading reading, int accept) {
        if (accept == ContentFormat.NONE || accept == ContentFormat.SENML_JSON) {
            return Answer.content(
                    ContentFormat.SENML_JSON,
                    SenmlWriter.json(reading.records()).getBytes(UTF_8));
        }
        if (accept == ContentFormat.SENML_CBOR) {
            return Answer.content(accept, SenmlWriter.cbor(reading.records()));
        }
        if (!reading.isSigned()) {
            return Answer.notAcceptable("110 or 112; its channel protected it, and it has no signature");
        }
        return accept == reading.contentFormat()
                ? Answer.content(accept, reading.forwarded())
                : Answer.notAcceptable("110, 112 or, as it was signed, " + reading.contentFormat());
    }

    private static Answer render(TopicData data, int accept) {
        if (accept == ContentFormat.NONE || accept == data.contentFormat()) {
            return Answer.content(data.contentFormat(), data.bytes());
        }
        return Answer.notAcceptable(
                data.contentFormat() == ContentFormat.NONE
                        ? "bytes of no stated format"
                        : "Content-Format " + data.contentFormat());
    }

    /** Rises with each new version of the topic's data. */
    long version() {
        return version;
    }

    synchronized Answer answer(int accept) {
        Answer answer = forms.computeIfAbsent(accept, renderer::apply);
        if (!answer.isSuccess()) {
            forms.remove(accept);
        }
        return answer;
    }

    Sample sample() {
        return sample.get();
    }
}
