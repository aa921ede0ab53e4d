package dev.roost.broker;

import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;

/** Reads what has been stored. */
public interface History {
    Optional<StoredReading> latest(Identity identity, String path);

    /** The selected readings that follow the position {@code after} in the selection's order; 0 is the start. */
    List<StoredReading> after(Selection selection, long after, int limit);
}
