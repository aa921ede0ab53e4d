package dev.roost.verifier.internal;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** SenML, whatever it came in. */
public final class Senml {
    private static final int SECONDS_AHEAD = 60;

    private Senml() {}

    /** The records of a JSON or CBOR pack, resolved, oldest first. Nameless ones take the path's name. */
    public static List<ResolvedRecord> resolve(byte[] pack, String path, Instant arrival) throws Refusal {
        return SenmlResolver.resolve(SenmlReader.read(pack), path, arrival);
    }

    /** Refuses resolved records whose newest is undated, too old, or too far ahead. */
    public static void requireFresh(List<ResolvedRecord> records, Duration maxAge, Instant now) throws Refusal {
        double newest = records.get(records.size() - 1).time();
        if (records.stream().noneMatch(record -> record.time() == newest && record.absolute())) {
            throw new Refusal(Reason.STALE, "the newest record has no absolute time");
        }
        double age = now.toEpochMilli() / 1000.0 - newest;
        if (age > maxAge.toSeconds() + maxAge.toNanosPart() / 1e9) {
            throw new Refusal(
                    Reason.STALE,
                    "the newest record is " + Math.round(age) + " s old; the limit is " + maxAge.toSeconds() + " s");
        }
        if (-age > SECONDS_AHEAD) {
            throw new Refusal(
                    Reason.STALE, "the newest record is dated " + Math.round(-age) + " s ahead; the limit is 60 s");
        }
    }
}
