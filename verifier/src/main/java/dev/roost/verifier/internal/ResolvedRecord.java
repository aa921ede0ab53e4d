package dev.roost.verifier.internal;

import org.jspecify.annotations.Nullable;

/**
 * A SenML record with its base fields applied.
 *
 * @param absolute whether the sensor gave the time, as opposed to its being counted from the arrival
 * @param value absent only if there is a sum
 */
public record ResolvedRecord(
        String name,
        @Nullable String unit,
        double time,
        boolean absolute,
        @Nullable Value value,
        @Nullable Double sum,
        @Nullable Double updateTime,
        int version) {
    static final int DEFAULT_VERSION = 10;

    /** The four kinds of value. */
    public sealed interface Value {}

    /** {@code v}. */
    public record Numeric(double number) implements Value {}

    /** {@code vs}. */
    public record Text(String text) implements Value {}

    /** {@code vb}. */
    public record Flag(boolean flag) implements Value {}

    /** {@code vd}, with its {@code ct}. */
    public record Data(byte[] bytes, @Nullable String contentFormat) implements Value {}
}
