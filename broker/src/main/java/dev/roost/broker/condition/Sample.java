package dev.roost.broker.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.broker.plain.TopicProperties;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Cbor;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Json;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.Senml;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/** The one value of a topic's data that conditions are tested on. */
public sealed interface Sample {
    /** A number, as the shortest decimal for it, so that 20.1 and 20.3 are a step of 0.2 apart. */
    record Numeric(BigDecimal number) implements Sample {}

    /** True or false. */
    record Flag(boolean flag) implements Sample {}

    /** Data that is not a single number or boolean. */
    record Other() implements Sample {}

    /** The newest record of a pack; if the pack has several names, the newest that is named like the topic. */
    static Sample ofPack(List<ResolvedRecord> records, String path) {
        boolean oneName = records.stream().map(ResolvedRecord::name).distinct().count() == 1;
        for (ResolvedRecord record : Lists.reverse(records)) {
            if (oneName || path.endsWith("/" + record.name())) {
                if (record.value() instanceof ResolvedRecord.Numeric value) {
                    return ofNumber(value.number());
                }
                return record.value() instanceof ResolvedRecord.Flag value ? new Flag(value.flag()) : new Other();
            }
        }
        return new Other();
    }

    /** The value in unsigned data: SenML, or a bare number or boolean as text, JSON or CBOR. */
    static Sample ofData(int contentFormat, byte[] data, String path) {
        try {
            return switch (contentFormat) {
                // Only the order of the records matters here, so any late date will do for "now".
                case ContentFormat.SENML_JSON, ContentFormat.SENML_CBOR ->
                    ofPack(Senml.resolve(data, path, Instant.ofEpochSecond(Integer.MAX_VALUE)), path);
                case ContentFormat.NONE, ContentFormat.TEXT, ContentFormat.JSON ->
                    ofJson(Json.decode(data, "the data", Reason.BAD_PAYLOAD));
                case TopicProperties.CBOR_FORMAT -> ofCbor(Cbor.decode(data, "the data", Reason.BAD_PAYLOAD));
                default -> new Other();
            };
        } catch (Refusal notAValue) {
            return new Other();
        }
    }

    private static Sample ofJson(JsonNode value) {
        if (value.isNumber()) {
            return ofNumber(value.doubleValue());
        }
        return value.isBoolean() ? new Flag(value.booleanValue()) : new Other();
    }

    private static Sample ofCbor(CBORObject value) {
        if (Cbor.is(value, CBORType.Integer) || Cbor.is(value, CBORType.FloatingPoint)) {
            return ofNumber(value.ToObject(Double.class));
        }
        return Cbor.is(value, CBORType.Boolean) ? new Flag(value.isTrue()) : new Other();
    }

    private static Sample ofNumber(double number) {
        return Double.isFinite(number) ? new Numeric(BigDecimal.valueOf(number)) : new Other();
    }
}
