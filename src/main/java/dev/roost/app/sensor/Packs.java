package dev.roost.app.sensor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.internal.SenmlWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/** Writes measurements as SenML packs. */
final class Packs {
    private static final int BASE_TIME = -3;
    private static final int NAME = 0;
    private static final int UNIT = 1;
    private static final int VALUE = 2;
    private static final int STRING_VALUE = 3;
    private static final int BOOLEAN_VALUE = 4;

    private Packs() {}

    /** The pack that is sent: CBOR, with each time written once. */
    static byte[] cbor(List<Measurement> measurements, Instant now) {
        CBORObject pack = CBORObject.NewArray();
        Instant base = Instant.MIN;
        for (Measurement measurement : measurements) {
            CBORObject record = CBORObject.NewOrderedMap();
            Instant time = measurement.time().orElse(now);
            if (!time.equals(base)) {
                base = time;
                record.Add(BASE_TIME, time.getNano() == 0 ? (Object) time.getEpochSecond() : (Object) seconds(time));
            }
            record.Add(NAME, measurement.name());
            if (!measurement.unit().isEmpty()) {
                record.Add(UNIT, measurement.unit());
            }
            Measurement.Value value = measurement.value();
            int label = value instanceof Measurement.Numeric
                    ? VALUE
                    : value instanceof Measurement.Flag ? BOOLEAN_VALUE : STRING_VALUE;
            pack.Add(record.Add(label, value.plain()));
        }
        return pack.EncodeToBytes();
    }

    /** The same pack for people and scripts to read: JSON, with every field in its record. */
    static String json(List<Measurement> measurements) {
        ArrayNode pack = JsonNodeFactory.instance.arrayNode();
        for (Measurement measurement : measurements) {
            ObjectNode record = pack.addObject().put("n", measurement.name());
            if (!measurement.unit().isEmpty()) {
                record.put("u", measurement.unit());
            }
            measurement.time().ifPresent(time -> record.putRawValue("t", decimal(seconds(time))));
            Measurement.Value value = measurement.value();
            if (value instanceof Measurement.Numeric numeric) {
                record.putRawValue("v", decimal(numeric.number()));
            } else {
                record.putPOJO(value instanceof Measurement.Flag ? "vb" : "vs", value.plain());
            }
        }
        return pack.toString();
    }

    private static RawValue decimal(double number) {
        return new RawValue(SenmlWriter.decimal(number));
    }

    private static double seconds(Instant time) {
        return BigDecimal.valueOf(time.getEpochSecond())
                .add(BigDecimal.valueOf(time.getNano(), 9))
                .doubleValue();
    }
}
