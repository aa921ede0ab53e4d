package dev.roost.verifier;

import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.ResolvedRecord;
import java.time.Instant;
import java.util.List;

/** A new reading whose signature, number and SenML have been checked. Only {@link Verifier} can make one. */
public final class VerifiedReading implements Outcome {
    private final Topic topic;
    private final Counter counter;
    private final Instant receivedAt;
    private final List<ResolvedRecord> records;
    private final int contentFormat;
    private final byte[] envelope;

    VerifiedReading(Topic topic, Counter counter, Instant receivedAt, List<ResolvedRecord> records, Envelope envelope) {
        this.topic = topic;
        this.counter = counter;
        this.receivedAt = receivedAt;
        this.records = records;
        this.contentFormat = envelope.contentFormat();
        this.envelope = envelope.bytes().clone();
    }

    public Topic topic() {
        return topic;
    }

    /** The full sequence number, however few of its bytes were sent. */
    public long sequence() {
        return counter.sequence();
    }

    /** The counter to keep, and to pass in with this device's next reading on any of its topics. */
    public Counter counter() {
        return counter;
    }

    /** When the reading was checked, to the millisecond. Records without an absolute time are dated from it. */
    public Instant receivedAt() {
        return receivedAt;
    }

    /** The resolved records, oldest first; never empty. */
    public List<SenmlRecord> records() {
        return records.stream().map(SenmlRecord::new).toList();
    }

    /** The envelope's CoAP Content-Format: 18 for COSE, 0 for compact JWS, 50 for flattened JWS and JSS. */
    public int contentFormat() {
        return contentFormat;
    }

    /** The signed message as it came. */
    public byte[] envelope() {
        return envelope.clone();
    }
}
