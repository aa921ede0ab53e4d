package dev.roost.broker.log;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.roost.broker.sql.ChainTables;
import dev.roost.broker.sql.Progress;
import dev.roost.registry.DeviceRegistry;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import dev.roost.verifier.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** Copies counters and pointers from memory to their tables, so that a start need replay only the log's last part. */
final class Checkpoint {
    /** A pass writes to every active device's rows, so it waits for a reading a device, and for at least these. */
    private static final int FEWEST_READINGS = 200_000;

    /** Or for this long a device, since retention learns from the tables which readings are no longer the latest. */
    private static final Duration PAUSE_A_DEVICE = Duration.ofMillis(10);

    /** Devices in one write; sensors' writes go in between. */
    private static final int BATCH = 256;

    private final Database database;
    private final DeviceRegistry registry;
    private final Map<Identity, Trail> trails;
    private final Stopwatch sinceLast = Stopwatch.createStarted();
    private long position;

    Checkpoint(Database database, DeviceRegistry registry, Map<Identity, Trail> trails) {
        this.database = database;
        this.registry = registry;
        this.trails = trails;
        position = database.read(Progress.CHECKPOINT::get);
    }

    /** The tables hold the effect of every reading up to here, and of some later ones. */
    synchronized long position() {
        return position;
    }

    synchronized void advanceIfDue(long end, LongSupplier settledEnd) {
        if (end - position >= Math.max(FEWEST_READINGS, trails.size())
                || sinceLast.elapsed().compareTo(PAUSE_A_DEVICE.multipliedBy(trails.size())) > 0) {
            cover(end, settledEnd);
        }
    }

    synchronized void cover(long wanted, LongSupplier settledEnd) {
        if (wanted <= position) {
            return;
        }
        long from = position;
        long through = settledEnd.getAsLong();
        // In the tables' own order, so that each of their pages is written once.
        List<Identity> changed = trails.entrySet().stream()
                .filter(trail -> trail.getValue().head() > from)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        for (List<Identity> batch : Lists.partition(changed, BATCH)) {
            if (Thread.currentThread().isInterrupted()) {
                throw new StoreException("the gateway is stopping");
            }
            Database.await(database.write(sql -> save(sql, batch, from)));
        }
        position = Database.await(database.write(sql -> Progress.CHECKPOINT.set(sql, through)));
        sinceLast.reset().start();
    }

    private boolean save(Sql sql, List<Identity> batch, long from) {
        registry.storeCounters(sql, batch);
        List<ChainTables.Pointer> moved = new ArrayList<>();
        Map<Identity, Long> oldestKept = new HashMap<>();
        for (Identity identity : batch) {
            Trail trail = trails.get(identity);
            Map<String, Long> pointers = trail == null ? Map.of() : trail.pointers();
            pointers.forEach((path, latest) -> {
                if (latest > from) {
                    moved.add(new ChainTables.Pointer(identity, path, latest));
                }
            });
            if (pointers.size() == Trail.MAX_TOPICS) {
                oldestKept.put(identity, Collections.min(pointers.values()));
            }
        }
        ChainTables.saveLatest(sql, moved);
        oldestKept.forEach((identity, oldest) -> ChainTables.dropLatestBelow(sql, identity, oldest));
        return true;
    }
}
