package dev.roost.verifier.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.upokecenter.cbor.CBORObject;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes resolved records as SenML JSON or CBOR. */
public final class SenmlWriter {
    private SenmlWriter() {}

    public static String json(List<ResolvedRecord> records) {
        return records.stream().map(SenmlWriter::json).collect(Collectors.joining(",", "[", "]"));
    }

    public static String json(ResolvedRecord record) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            json.writeStartObject();
            for (Map.Entry<SenmlField, Object> field : fields(record).entrySet()) {
                json.writeFieldName(field.getKey().label);
                Object value = field.getValue();
                if (value instanceof Double number) {
                    json.writeNumber(decimal(number));
                } else if (value instanceof Boolean flag) {
                    json.writeBoolean(flag);
                } else {
                    json.writeString(value instanceof byte[] bytes ? Base64Url.encode(bytes) : (String) value);
                }
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public static byte[] cbor(List<ResolvedRecord> records) {
        CBORObject pack = CBORObject.NewArray();
        for (ResolvedRecord record : records) {
            CBORObject map = CBORObject.NewOrderedMap();
            fields(record)
                    .forEach((field, value) -> map.Add(
                            field.cborLabel(),
                            value instanceof Double number && isWhole(number) ? (Object) number.longValue() : value));
            pack.Add(map);
        }
        return pack.EncodeToBytes();
    }

    /** A number as JSON: without a needless fraction or exponent, and with the lower-case e that SenML asks for. */
    public static String decimal(double number) {
        if (isWhole(number)) {
            return Long.toString((long) number);
        }
        double size = Math.abs(number);
        return size >= 1e-6 && size < 1e15
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : Double.toString(number).replace('E', 'e');
    }

    private static boolean isWhole(double number) {
        return Double.compare(number, (double) (long) number) == 0 && Math.abs(number) < 1e15;
    }

    private static Map<SenmlField, Object> fields(ResolvedRecord record) {
        Map<SenmlField, Object> fields = new EnumMap<>(SenmlField.class);
        if (record.version() != ResolvedRecord.DEFAULT_VERSION) {
            fields.put(SenmlField.BASE_VERSION, (double) record.version());
        }
        fields.put(SenmlField.NAME, record.name());
        fields.put(SenmlField.TIME, record.time());
        putIfPresent(fields, SenmlField.UNIT, record.unit());
        putIfPresent(fields, SenmlField.SUM, record.sum());
        putIfPresent(fields, SenmlField.UPDATE_TIME, record.updateTime());
        ResolvedRecord.Value value = record.value();
        if (value instanceof ResolvedRecord.Numeric numeric) {
            fields.put(SenmlField.VALUE, numeric.number());
        } else if (value instanceof ResolvedRecord.Text text) {
            fields.put(SenmlField.STRING_VALUE, text.text());
        } else if (value instanceof ResolvedRecord.Flag flag) {
            fields.put(SenmlField.BOOLEAN_VALUE, flag.flag());
        } else if (value instanceof ResolvedRecord.Data data) {
            fields.put(SenmlField.DATA_VALUE, data.bytes());
            putIfPresent(fields, SenmlField.CONTENT_FORMAT, data.contentFormat());
        }
        return fields;
    }

    private static void putIfPresent(Map<SenmlField, Object> fields, SenmlField field, @Nullable Object value) {
        if (value != null) {
            fields.put(field, value);
        }
    }
}
