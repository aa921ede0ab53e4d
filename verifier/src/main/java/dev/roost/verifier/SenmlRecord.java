package dev.roost.verifier;

import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.SenmlWriter;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A resolved SenML record (RFC 8428, section 4.6). It has one kind of value, or a sum, or both. Immutable. */
public final class SenmlRecord {
    private final ResolvedRecord fields;

    SenmlRecord(ResolvedRecord fields) {
        this.fields = fields;
    }

    /** The device's own claim: it means something only within its topic. */
    public String name() {
        return fields.name();
    }

    public Optional<String> unit() {
        return Optional.ofNullable(fields.unit());
    }

    /** Seconds since 1970. */
    public double time() {
        return fields.time();
    }

    public OptionalDouble value() {
        return fields.value() instanceof ResolvedRecord.Numeric v
                ? OptionalDouble.of(v.number())
                : OptionalDouble.empty();
    }

    public Optional<String> stringValue() {
        return fields.value() instanceof ResolvedRecord.Text v ? Optional.of(v.text()) : Optional.empty();
    }

    public Optional<Boolean> booleanValue() {
        return fields.value() instanceof ResolvedRecord.Flag v ? Optional.of(v.flag()) : Optional.empty();
    }

    public Optional<byte[]> dataValue() {
        return fields.value() instanceof ResolvedRecord.Data v
                ? Optional.of(v.bytes().clone())
                : Optional.empty();
    }

    public OptionalDouble sum() {
        return optional(fields.sum());
    }

    /** The most seconds that the sensor expects to pass before its next reading. */
    public OptionalDouble updateTime() {
        return optional(fields.updateTime());
    }

    private static OptionalDouble optional(@Nullable Double number) {
        return number == null ? OptionalDouble.empty() : OptionalDouble.of(number);
    }

    /** The record as a SenML JSON object. */
    public String toJson() {
        return SenmlWriter.json(fields);
    }

    @Override
    public String toString() {
        return toJson();
    }
}
