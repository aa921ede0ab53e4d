package dev.roost.broker.retention;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.RateLimiter;
import dev.roost.broker.log.ReadingLog;
import dev.roost.broker.sql.Progress;
import dev.roost.broker.sql.RetentionTables;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes readings in the order in which they came, but never a topic's latest, and never a counter. It has one small
 * write waiting at a time, so sensors' writes go in between. One thread runs it.
 */
public final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
    private static final int BATCH = 256;
    private static final int BATCHES_A_ROUND = 200;
    private static final Duration LONGEST_MARK = Duration.ofMinutes(1);

    private final RateLimiter logLimit = RateLimiter.create(1.0 / 3600);
    private final Database database;
    private final ReadingLog log;
    private final Limits limits;
    private final LongSupplier delivered;
    private final RunningTime runningTime;
    private long sparedAfter;

    /** How old a reading may get, and how many bytes the database may use. Empty is no limit. */
    public record Limits(Optional<Duration> age, Optional<Long> bytes) {}

    /** @param delivered the position after which readings are still to be delivered, and do not expire by age */
    public Retention(Database database, ReadingLog log, Limits limits, LongSupplier delivered, Ticker ticker) {
        this.log = log;
        this.database = database;
        this.limits = limits;
        this.delivered = delivered;
        runningTime = new RunningTime(database, ticker);
    }

    /** Does a bounded amount of whatever is due. */
    public void runRound() {
        runningTime.markEvery(limits.age()
                .map(age -> Comparators.min(age.dividedBy(10), LONGEST_MARK))
                .orElse(LONGEST_MARK));
        removeSuperseded();
        long expired = Math.min(limits.age().map(runningTime::lastOlderThan).orElse(0L), delivered.getAsLong());
        for (int i = 0; i < BATCHES_A_ROUND; i++) {
            if (!removeDeleted() && !sweepToward(expired) && !makeRoom()) {
                return;
            }
        }
    }

    /** Stores the running time, so that a short run counts too. */
    public void finish() {
        try {
            runningTime.markEvery(Duration.ZERO);
        } catch (CompletionException e) {
            LOG.debug("The running time was not stored, so readings are kept a little longer", e);
        }
    }

    private boolean removeDeleted() {
        Optional<Identity> deleted = database.read(RetentionTables::anyDeleted);
        deleted.ifPresent(identity -> database.write(
                        sql -> log.removeDeleted(sql, identity) > 0 || RetentionTables.endDeletion(sql, identity) > 0)
                .join());
        return deleted.isPresent();
    }

    private boolean sweepToward(long position) {
        long swept = database.read(Progress.SWEPT::get);
        if (position <= swept) {
            return false;
        }
        long through = Math.min(position, swept + BATCH);
        log.release(through);
        database.write(sql -> RetentionTables.sweep(sql, swept, through)).join();
        return true;
    }

    /** The size outranks delivery, since a full disk would stop the sensors. */
    private boolean makeRoom() {
        if (limits.bytes().isEmpty()
                || database.read(RetentionTables::usedBytes) <= limits.bytes().get()) {
            return false;
        }
        if (logLimit.tryAcquire()) {
            LOG.warn(
                    "The database has reached --retention-size, so the oldest readings are removed whatever their age");
        }
        return sweepToward(log.end());
    }

    /** Goes round the readings that were spared as their topics' latest, and removes those that no longer are. */
    private void removeSuperseded() {
        List<RetentionTables.Spared> spared =
                database.read(sql -> RetentionTables.spared(sql, sparedAfter, Progress.SWEPT.get(sql), BATCH));
        List<Long> superseded = spared.stream()
                .filter(RetentionTables.Spared::superseded)
                .map(RetentionTables.Spared::position)
                .toList();
        if (!superseded.isEmpty()) {
            database.write(sql -> RetentionTables.remove(sql, superseded)).join();
        }
        sparedAfter = spared.size() < BATCH ? 0 : spared.get(BATCH - 1).position();
    }
}
