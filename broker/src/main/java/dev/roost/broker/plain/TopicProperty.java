package dev.roost.broker.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Cbor;

/** The properties of a topic, with the draft's CBOR keys. */
public enum TopicProperty {
    NAME(0, "topic-name"),
    DATA(1, "topic-data"),
    RESOURCE_TYPE(2, "resource-type"),
    CONTENT_FORMAT(3, "topic-content-format"),
    TYPE(4, "topic-type"),
    EXPIRATION_DATE(5, "expiration-date"),
    MAX_SUBSCRIBERS(6, "max-subscribers"),
    OBSERVER_CHECK(7, "observer-check"),
    INITIALIZE(8, "initialize");

    private static final int MAX_TEXT_BYTES = 255;
    private static final int EPOCH_TIME = 1;

    private final int key;
    private final String label;

    TopicProperty(int key, String label) {
        this.key = key;
        this.label = label;
    }

    static TopicProperty withKey(CBORObject key) throws Refusal {
        for (TopicProperty property : values()) {
            if (Cbor.isInt(key) && key.AsInt32Value() == property.key) {
                return property;
            }
        }
        throw new Refusal(Reason.MALFORMED, "a topic property's key is a number from 0 to 8");
    }

    int key() {
        return key;
    }

    void check(CBORObject value) throws Refusal {
        String problem = switch (this) {
            case NAME, DATA, RESOURCE_TYPE, TYPE ->
                isText(value) ? null : "text of 1 to 255 bytes, without control characters";
            case CONTENT_FORMAT -> isNumber(value, 0, 65_535) ? null : "a number from 0 to 65535";
            case EXPIRATION_DATE -> isDate(value) ? null : "seconds since 1970, with tag 1";
            case MAX_SUBSCRIBERS -> isNumber(value, 0, Long.MAX_VALUE) ? null : "a number from 0";
            case OBSERVER_CHECK -> isNumber(value, 1, Long.MAX_VALUE) ? null : "a number of seconds from 1";
            case INITIALIZE -> Cbor.is(value, CBORType.ByteString) ? null : "a byte string";
        };
        if (problem != null) {
            throw new Refusal(Reason.MALFORMED, this + " is " + problem);
        }
    }

    private static boolean isText(CBORObject value) {
        return Cbor.is(value, CBORType.TextString)
                && !value.AsString().isEmpty()
                && value.AsString().getBytes(UTF_8).length <= MAX_TEXT_BYTES
                && LinkParser.isValue(value.AsString());
    }

    private static boolean isNumber(CBORObject value, long least, long most) {
        return Cbor.is(value, CBORType.Integer)
                && value.CanValueFitInInt64()
                && value.AsInt64Value() >= least
                && value.AsInt64Value() <= most;
    }

    private static boolean isDate(CBORObject value) {
        if (!value.HasOneTag(EPOCH_TIME)) {
            return false;
        }
        CBORObject seconds = value.UntagOne();
        return Cbor.is(seconds, CBORType.Integer)
                || (Cbor.is(seconds, CBORType.FloatingPoint) && Double.isFinite(seconds.AsDoubleValue()));
    }

    @Override
    public String toString() {
        return label + " (" + key + ")";
    }
}
