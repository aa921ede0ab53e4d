package dev.roost.broker;

import dev.roost.store.StoreException;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.Protection;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.Senml;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Instant;
import java.util.List;

/**
 * A reading that was accepted, as its sensor sent it.
 *
 * @param position its place in the log; 0 until it has been stored
 * @param sequence 0 unless it is signed
 * @param envelope bare SenML unless it is signed
 */
public record StoredReading(
        long position,
        Identity identity,
        String path,
        Protection protection,
        long sequence,
        Instant receivedAt,
        int contentFormat,
        byte[] envelope) {
    public static StoredReading signed(
            Identity identity, String path, long sequence, Instant receivedAt, int contentFormat, byte[] envelope) {
        return new StoredReading(
                0, identity, path, Protection.SIGNATURE, sequence, receivedAt, contentFormat, envelope);
    }

    public StoredReading at(long given) {
        return new StoredReading(given, identity, path, protection, sequence, receivedAt, contentFormat, envelope);
    }

    public boolean isSigned() {
        return protection == Protection.SIGNATURE;
    }

    /** The topic's long path. */
    public String topic() {
        return TopicPaths.target(identity, path);
    }

    public List<ResolvedRecord> records() {
        try {
            return isSigned()
                    ? Envelope.parse(envelope, contentFormat).records(path, receivedAt)
                    : Senml.resolve(envelope, path, receivedAt);
        } catch (Refusal refusal) {
            throw damaged(refusal);
        }
    }

    /** A signed reading's envelope as applications get it, to check it themselves. */
    public byte[] forwarded() {
        try {
            return Envelope.parse(envelope, contentFormat).forwarded(identity, sequence);
        } catch (Refusal refusal) {
            throw damaged(refusal);
        }
    }

    private StoreException damaged(Refusal refusal) {
        return new StoreException(
                "the reading of " + identity + " that came at " + receivedAt + " is damaged: " + refusal.explanation(),
                refusal);
    }
}
