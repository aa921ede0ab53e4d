package dev.roost.app.sensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Limits;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.ReservedNames;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The envelopes that a sensor can sign. */
public enum EnvelopeKind {
    COSE(ContentFormat.COSE_SIGN1),
    JWS(ContentFormat.TEXT),
    JWS_JSON(ContentFormat.JSON),
    JSS(ContentFormat.JSON),

    /** Bare readings, for a channel to protect. Registrations and requests for commands are still COSE. */
    NONE(ContentFormat.COSE_SIGN1);

    /** More than the headers and signature of any envelope, on any curve, for the longest target. */
    private static final int OVERHEAD_BYTES = 600;

    private final int contentFormat;

    EnvelopeKind(int contentFormat) {
        this.contentFormat = contentFormat;
    }

    public int contentFormat() {
        return contentFormat;
    }

    int readingFormat() {
        return this == NONE ? ContentFormat.SENML_CBOR : contentFormat;
    }

    boolean isJose() {
        return contentFormat != ContentFormat.COSE_SIGN1;
    }

    /** Says why these measurements cannot be one message in this envelope. */
    Optional<String> objection(List<Measurement> measurements) {
        if (this == JSS) {
            for (Measurement measurement : measurements) {
                if (measurement.time().isPresent() || !measurement.unit().isEmpty()) {
                    return Optional.of("JSS carries neither times nor units; use another --envelope");
                }
                if (measurement.name().equals("measurement_id") || ReservedNames.contains(measurement.name())) {
                    return Optional.of(Quote.of(measurement.name()) + " cannot name a value in JSS");
                }
            }
            if (measurements.stream().map(Measurement::name).distinct().count() < measurements.size()) {
                return Optional.of("JSS carries each name just once in a message");
            }
        }
        if (measurements.size() > Limits.RECORDS) {
            return Optional.of("a message holds at most 1000 values, not " + measurements.size());
        }
        int payload = this == JSS
                ? Packs.json(measurements).getBytes(UTF_8).length
                : Packs.cbor(measurements, Instant.EPOCH).length;
        int size = OVERHEAD_BYTES + (this == JWS || this == JWS_JSON ? payload * 4 / 3 : payload);
        return size > Limits.MESSAGE_BYTES
                ? Optional.of("a message holds at most 16 KiB, and this one needs about " + size + " bytes")
                : Optional.empty();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
