package dev.roost.broker.plain;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.NOW;
import static dev.roost.fuzz.Samples.PATH;
import static dev.roost.fuzz.Samples.RECORDS;
import static dev.roost.fuzz.Samples.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import com.upokecenter.cbor.CBORObject;
import dev.roost.broker.condition.Conditions;
import dev.roost.broker.condition.Pacer;
import dev.roost.broker.condition.Sample;
import dev.roost.broker.feed.Cursor;
import dev.roost.directory.link.Link;
import dev.roost.fuzz.Parser;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.SenmlWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Topic properties, observe conditions and the data that they test, and the feed's cursors. */
public final class TopicParsers {
    private static final String ORIGIN = "coap://192.0.2.1";
    private static final TopicProperties TOPIC = new TopicProperties(Map.of(
            TopicProperty.NAME, CBORObject.FromObject("kitchen"),
            TopicProperty.DATA, CBORObject.FromObject("/ps/data/kitchen"),
            TopicProperty.RESOURCE_TYPE, CBORObject.FromObject(TopicProperties.DATA_TYPE),
            TopicProperty.CONTENT_FORMAT, CBORObject.FromObject(ContentFormat.JSON),
            TopicProperty.EXPIRATION_DATE, CBORObject.FromObjectAndTag(2_000_000_000, 1),
            TopicProperty.MAX_SUBSCRIBERS, CBORObject.FromObject(5),
            TopicProperty.OBSERVER_CHECK, CBORObject.FromObject(60),
            TopicProperty.INITIALIZE, CBORObject.FromObject(utf8("21.5"))));
    private static final List<Sample> VALUES = Stream.of("0", "21.5", "-1e300", "4.9e-324", "true", "false")
            .map(json -> Sample.ofData(ContentFormat.JSON, utf8(json), PATH))
            .toList();

    private TopicParsers() {}

    public static List<Parser> all() {
        return List.of(
                Parser.ofBytes(
                        "new topic",
                        Refusal.class,
                        input -> use(TopicRules.forCreation(TopicProperties.parse(input), ORIGIN, NOW.toEpochMilli())),
                        TOPIC.encode()),
                Parser.ofBytes("topic update", Refusal.class, TopicParsers::update, TOPIC.encode()),
                Parser.ofBytes(
                        "property selection",
                        Refusal.class,
                        input -> use(TOPIC.select(input)),
                        CBORObject.FromObject(List.of(0, 3)).EncodeToBytes()),
                Parser.ofText(
                        "topic-data",
                        Refusal.class,
                        TopicParsers::dataUri,
                        ORIGIN + "/a/b",
                        "coap://[2001:db8::1]/%73x/../y"),
                Parser.ofQuery(
                        "conditions",
                        TopicParsers::conditions,
                        "c.gt=25&c.lt=-1.5&c.band&c.pmin=1",
                        "c.st=0.5&c.pmax=60&c.con=1",
                        "c.edge=1"),
                Parser.ofBytes(
                        "published data",
                        Parser.Never.class,
                        TopicParsers::data,
                        SenmlWriter.cbor(RECORDS),
                        utf8("21.5"),
                        CBORObject.FromObject(21.5).EncodeToBytes()),
                Parser.ofText("cursor", Parser.Never.class, TopicParsers::cursor, new Cursor(2, 40).toString()));
    }

    private static void update(byte[] input) throws Refusal {
        TopicProperties sent = TopicProperties.parse(input);
        for (boolean patch : List.of(true, false)) {
            use(TopicRules.afterUpdate(TOPIC, sent, patch, ORIGIN, NOW.toEpochMilli()));
        }
    }

    private static void dataUri(String text) throws Refusal {
        TopicProperties sent = TopicProperties.parse(TopicProperties.ofSensor(KEY.identity(), new Link(PATH, List.of()))
                .with(TopicProperty.NAME, "kitchen")
                .with(TopicProperty.DATA, text)
                .encode());
        use(TopicRules.forCreation(sent, ORIGIN, NOW.toEpochMilli()));
    }

    /** Properties are stored as they are encoded, so what cannot be read again would stop the next start. */
    private static void use(TopicProperties properties) {
        TopicProperties again = surely(() -> TopicProperties.parse(properties.encode()));
        assertThat(again.encode()).isEqualTo(properties.encode());
        assertThat(again.includes(properties)).isTrue();
        assertThat(properties.maxSubscribers()).isNotNegative();
        assertThat(properties.observerCheck().toMillis()).isPositive();
    }

    private static void conditions(List<String> query) throws Refusal {
        Conditions conditions = Conditions.parse(query);
        Pacer pacer = new Pacer(conditions, VALUES.get(0), 0);
        VALUES.forEach(pacer::take);
        pacer.markReported(0);
        assertThat(pacer.isDue(0) && !conditions.asksTooOften())
                .as("due again at once")
                .isFalse();
    }

    private static void data(byte[] data) {
        for (int format : List.of(ContentFormat.JSON, ContentFormat.SENML_CBOR, TopicProperties.CBOR_FORMAT)) {
            Sample.ofData(format, data, PATH);
        }
    }

    private static void cursor(String text) {
        Cursor.parse(text)
                .ifPresent(cursor -> assertThat(Cursor.parse(cursor.toString())).contains(cursor));
    }
}
