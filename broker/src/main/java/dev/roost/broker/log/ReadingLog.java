package dev.roost.broker.log;

import dev.roost.broker.History;
import dev.roost.broker.StoredReading;
import dev.roost.store.Sql;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Every accepted reading, each at a position. Positions rise in the order in which readings reach the disk. */
public interface ReadingLog extends History {
    /** What became of an entry. */
    enum Appended {
        FIRST_OF_TOPIC,
        STORED,
        /** The device's stored counter is already as high, or it is no longer admitted. The registry knows. */
        BEHIND
    }

    /** Completes once the reading is on disk, the registry has its counter, and the listeners have heard. */
    CompletableFuture<Appended> append(Entry entry);

    /** A reading and the counter that it leaves its device with, which is at 0 for one that is not signed. */
    record Entry(StoredReading reading, Counter counter) {}

    /** Adds a listener for readings that are on disk. It gets each device's in order, and must be quick. */
    void onReading(Consumer<StoredReading> listener);

    /** The last position whose reading is on disk, or once was. */
    long end();

    /** Returns once no counter depends on the readings up to this position, so that they may be removed. */
    void release(long position);

    /** Does whatever upkeep is due, and waits for it. Call it about once a second. */
    void maintain();

    /** Removes some readings of a deleted device, and returns how many. */
    int removeDeleted(Sql sql, Identity identity);
}
