package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a SenML pack, JSON or CBOR, into the known fields of each record, with their types checked. */
final class SenmlReader {
    private static final int BIGNUM = 2;
    private static final int NEGATIVE_BIGNUM = 3;
    private static final int DECIMAL_FRACTION = 4;
    private static final int MANTISSA_BYTES = 128;

    private SenmlReader() {}

    static List<Map<SenmlField, Object>> read(byte[] payload) throws Refusal {
        if (payload.length == 0) {
            throw bad("the payload is empty");
        }
        boolean cborArray = (payload[0] & 0xe0) == 0x80;
        if (cborArray) {
            return fromCbor(Cbor.decode(payload, "the pack", Reason.BAD_PAYLOAD));
        }
        if (payload[0] != '[' && !Character.isWhitespace(payload[0])) {
            throw bad("a SenML pack is a JSON or CBOR array");
        }
        return fromJson(Json.decode(payload, "the pack", Reason.BAD_PAYLOAD));
    }

    static List<Map<SenmlField, Object>> fromJson(JsonNode pack) throws Refusal {
        if (!pack.isArray()) {
            throw bad("a SenML pack is a JSON or CBOR array");
        }
        List<Map<SenmlField, Object>> records = listFor(pack.size());
        for (JsonNode record : pack) {
            if (!record.isObject()) {
                throw bad("record " + (records.size() + 1) + " is not an object");
            }
            Map<SenmlField, Object> fields = new EnumMap<>(SenmlField.class);
            for (Map.Entry<String, JsonNode> member : record.properties()) {
                SenmlField field = SenmlField.BY_JSON_LABEL.get(member.getKey());
                if (field == null) {
                    requireIgnorable(member.getKey());
                } else {
                    fields.put(
                            field,
                            jsonValue(field, member.getValue()).orElseThrow(() -> wrongType(field, records.size())));
                }
            }
            records.add(fields);
        }
        return records;
    }

    private static List<Map<SenmlField, Object>> fromCbor(CBORObject pack) throws Refusal {
        List<Map<SenmlField, Object>> records = listFor(pack.size());
        for (CBORObject record : pack.getValues()) {
            if (!Cbor.is(record, CBORType.Map)) {
                throw bad("record " + (records.size() + 1) + " is not a map");
            }
            Map<SenmlField, Object> fields = new EnumMap<>(SenmlField.class);
            for (CBORObject label : record.getKeys()) {
                SenmlField field = SenmlField.BY_CBOR_LABEL.get(label);
                if (field != null) {
                    fields.put(
                            field,
                            cborValue(field, record.get(label)).orElseThrow(() -> wrongType(field, records.size())));
                } else if (Cbor.is(label, CBORType.TextString)) {
                    requireIgnorable(label.AsString());
                } else if (!Cbor.is(label, CBORType.Integer)) {
                    throw bad("record " + (records.size() + 1) + " has a label that is neither an integer nor text");
                }
            }
            records.add(fields);
        }
        return records;
    }

    private static Optional<?> jsonValue(SenmlField field, JsonNode value) throws Refusal {
        return switch (field.kind) {
            case NUMBER -> value.isNumber() ? Optional.of(value.doubleValue()) : Optional.empty();
            case BOOLEAN -> value.isBoolean() ? Optional.of(value.booleanValue()) : Optional.empty();
            // An escape can spell half a surrogate pair, which no UTF-8 can hold.
            case TEXT -> Optional.ofNullable(value.textValue()).filter(UTF_8.newEncoder()::canEncode);
            case DATA ->
                value.isTextual()
                        ? Optional.of(Base64Url.decode(value.textValue(), "vd", Reason.BAD_PAYLOAD))
                        : Optional.empty();
        };
    }

    private static Optional<?> cborValue(SenmlField field, CBORObject value) {
        return switch (field.kind) {
            case NUMBER -> cborNumber(value);
            case BOOLEAN -> Cbor.is(value, CBORType.Boolean) ? Optional.of(value.isTrue()) : Optional.empty();
            case TEXT -> Cbor.is(value, CBORType.TextString) ? Optional.of(value.AsString()) : Optional.empty();
            case DATA -> Cbor.is(value, CBORType.ByteString) ? Optional.of(value.GetByteString()) : Optional.empty();
        };
    }

    private static Optional<Double> cborNumber(CBORObject value) {
        if (Cbor.is(value, CBORType.FloatingPoint)) {
            return Optional.of(value.AsDoubleValue());
        }
        if (Cbor.is(value, CBORType.Integer)) {
            return Optional.of(
                    value.CanValueFitInInt64() ? (double) value.AsInt64Value() : Double.parseDouble(value.toString()));
        }
        if (!value.HasOneTag(DECIMAL_FRACTION) || !Cbor.is(value.UntagOne(), CBORType.Array) || value.size() != 2) {
            return Optional.empty();
        }
        CBORObject exponent = value.get(0);
        // By way of text, because big-number arithmetic would take as long as the exponent asks.
        return Cbor.is(exponent, CBORType.Integer)
                ? mantissaDigits(value.get(1)).map(digits -> Double.parseDouble(digits + "e" + exponent))
                : Optional.empty();
    }

    private static Optional<String> mantissaDigits(CBORObject mantissa) {
        if (Cbor.is(mantissa, CBORType.Integer)) {
            return Optional.of(mantissa.toString());
        }
        boolean negative = mantissa.HasOneTag(NEGATIVE_BIGNUM);
        if (!(negative || mantissa.HasOneTag(BIGNUM))
                || mantissa.getType() != CBORType.ByteString
                || mantissa.GetByteString().length > MANTISSA_BYTES) {
            return Optional.empty();
        }
        BigInteger magnitude = new BigInteger(1, mantissa.GetByteString());
        return Optional.of((negative ? magnitude.not() : magnitude).toString());
    }

    private static List<Map<SenmlField, Object>> listFor(int records) throws Refusal {
        if (records > Limits.RECORDS) {
            throw new Refusal(Reason.TOO_LARGE, "a pack has at most 1000 records, not " + records);
        }
        return new ArrayList<>(records);
    }

    private static void requireIgnorable(String label) throws Refusal {
        if (label.endsWith("_")) {
            throw bad("the field " + Quote.of(label) + " must be understood, and is unknown");
        }
    }

    private static Refusal wrongType(SenmlField field, int index) {
        String kind = switch (field.kind) {
            case NUMBER -> "a number";
            case TEXT -> "text";
            case BOOLEAN -> "true or false";
            case DATA -> "binary data";
        };
        return bad(field.label + " in record " + (index + 1) + " is not " + kind);
    }

    private static Refusal bad(String explanation) {
        return new Refusal(Reason.BAD_PAYLOAD, explanation);
    }
}
