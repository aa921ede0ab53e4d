package dev.roost.verifier.internal;

import dev.roost.verifier.Refusal;
import java.time.Instant;
import java.util.List;

/** SenML that came in no envelope. */
public final class Senml {
    private Senml() {}

    /** The records of a JSON or CBOR pack, resolved, oldest first. Nameless ones take the path's name. */
    public static List<ResolvedRecord> resolve(byte[] pack, String path, Instant arrival) throws Refusal {
        return SenmlResolver.resolve(SenmlReader.read(pack), path, arrival);
    }
}
