package dev.roost.broker;

import dev.roost.store.StoreException;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Instant;
import java.util.List;

/** A reading that was accepted, as its sensor signed it. */
public record StoredReading(
        Identity identity, String path, long sequence, Instant receivedAt, int contentFormat, byte[] envelope) {
    static StoredReading of(VerifiedReading reading) {
        return new StoredReading(
                reading.topic().key().identity(),
                reading.topic().path(),
                reading.sequence(),
                reading.receivedAt(),
                reading.contentFormat(),
                reading.envelope());
    }

    /** The topic's long path. */
    public String topic() {
        return TopicPaths.target(identity, path);
    }

    public List<ResolvedRecord> records() {
        try {
            return Envelope.parse(envelope, contentFormat).records(path, receivedAt);
        } catch (Refusal refusal) {
            throw damaged(refusal);
        }
    }

    /** The envelope as applications get it, to check it themselves. */
    public byte[] forwarded() {
        try {
            return Envelope.parse(envelope, contentFormat).forwarded(identity, sequence);
        } catch (Refusal refusal) {
            throw damaged(refusal);
        }
    }

    private StoreException damaged(Refusal refusal) {
        return new StoreException(
                "the stored reading " + sequence + " of " + identity + " is damaged: " + refusal.explanation(),
                refusal);
    }
}
