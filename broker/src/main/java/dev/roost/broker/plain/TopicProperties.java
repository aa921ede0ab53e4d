package dev.roost.broker.plain;

import com.google.common.collect.Maps;
import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.directory.link.Link;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Cbor;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A topic's configuration, or a part of one, with each value's type checked. Immutable. */
public record TopicProperties(Map<TopicProperty, CBORObject> values) {
    /** The draft's Content-Format, while IANA has assigned none. */
    public static final int FORMAT = 606;

    public static final int CBOR_FORMAT = 60;
    public static final String DATA_TYPE = "core.ps.data";

    private static final Duration DEFAULT_OBSERVER_CHECK = Duration.ofDays(1);

    public TopicProperties {
        values = Maps.immutableEnumMap(values);
    }

    public static TopicProperties parse(byte[] encoded) throws Refusal {
        CBORObject map = Cbor.decode(encoded, "the topic", Reason.MALFORMED);
        if (!Cbor.is(map, CBORType.Map)) {
            throw new Refusal(Reason.MALFORMED, "a topic is a CBOR map of its properties");
        }
        Map<TopicProperty, CBORObject> values = new EnumMap<>(TopicProperty.class);
        for (CBORObject key : map.getKeys()) {
            TopicProperty property = TopicProperty.withKey(key);
            property.check(map.get(key));
            values.put(property, map.get(key));
        }
        return new TopicProperties(values);
    }

    /** How a sensor's topic shows in the collection. */
    public static TopicProperties ofSensor(Identity identity, Link link) {
        TopicProperties properties = new TopicProperties(
                        Map.of(TopicProperty.CONTENT_FORMAT, CBORObject.FromObject(ContentFormat.SENML_JSON)))
                .with(TopicProperty.NAME, identity + link.target())
                .with(TopicProperty.DATA, TopicPaths.target(identity, link.target()))
                .with(TopicProperty.RESOURCE_TYPE, DATA_TYPE);
        return link.attribute("rt")
                .map(type -> properties.with(TopicProperty.TYPE, type))
                .orElse(properties);
    }

    public byte[] encode() {
        CBORObject map = CBORObject.NewOrderedMap();
        values.forEach((property, value) -> map.Add(property.key(), value));
        return map.EncodeToBytes();
    }

    /** Only the properties that a CBOR array of keys names. */
    public TopicProperties select(byte[] encodedKeys) throws Refusal {
        CBORObject keys = Cbor.decode(encodedKeys, "the list of properties", Reason.MALFORMED);
        if (!Cbor.is(keys, CBORType.Array)) {
            throw new Refusal(Reason.MALFORMED, "the properties to fetch are a CBOR array of their keys");
        }
        Set<TopicProperty> wanted = EnumSet.noneOf(TopicProperty.class);
        for (CBORObject key : keys.getValues()) {
            wanted.add(TopicProperty.withKey(key));
        }
        return new TopicProperties(Maps.filterKeys(values, wanted::contains));
    }

    public boolean includes(TopicProperties filter) {
        return values.entrySet().containsAll(filter.values.entrySet());
    }

    public Optional<String> text(TopicProperty property) {
        return get(property).map(CBORObject::AsString);
    }

    public Optional<Integer> contentFormat() {
        return get(TopicProperty.CONTENT_FORMAT).map(CBORObject::AsInt32Value);
    }

    public long maxSubscribers() {
        return get(TopicProperty.MAX_SUBSCRIBERS).map(CBORObject::AsInt64Value).orElse(Long.MAX_VALUE);
    }

    /** RFC 7641 asks for a check at least once a day, whatever the topic says. */
    public Duration observerCheck() {
        return get(TopicProperty.OBSERVER_CHECK)
                .map(seconds -> Duration.ofSeconds(seconds.AsInt64Value()))
                .filter(given -> given.compareTo(DEFAULT_OBSERVER_CHECK) < 0)
                .orElse(DEFAULT_OBSERVER_CHECK);
    }

    boolean hasExpired(long nowMillis) {
        return get(TopicProperty.EXPIRATION_DATE)
                .filter(date -> date.UntagOne().<Double>ToObject(Double.class) * 1000 <= nowMillis)
                .isPresent();
    }

    Optional<CBORObject> get(TopicProperty property) {
        return Optional.ofNullable(values.get(property));
    }

    TopicProperties with(TopicProperty property, String text) {
        return overlaidWith(new TopicProperties(Map.of(property, CBORObject.FromObject(text))));
    }

    TopicProperties overlaidWith(TopicProperties changes) {
        Map<TopicProperty, CBORObject> merged = new HashMap<>(values);
        merged.putAll(changes.values);
        return new TopicProperties(merged);
    }
}
