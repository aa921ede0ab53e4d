package dev.roost.broker.retention;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import dev.roost.broker.sql.Progress;
import dev.roost.broker.sql.RetentionTables;
import dev.roost.store.Database;
import java.time.Duration;

/**
 * Measures the age of readings by how long the gateway has run since they arrived. The wall clock has no part in it,
 * so no jump of that clock, at a start or later, makes a reading older.
 */
final class RunningTime {
    private final Database database;
    private final Stopwatch thisRun;
    private final long earlierRuns;
    private long markedAt;

    RunningTime(Database database, Ticker ticker) {
        this.database = database;
        thisRun = Stopwatch.createStarted(ticker);
        earlierRuns = database.read(Progress.RUNNING_TIME::get);
        markedAt = earlierRuns;
    }

    /** Dates the readings that have come since the last mark, if that is this long ago. */
    void markEvery(Duration interval) {
        if (now() - markedAt >= interval.toMillis()) {
            markedAt = database.write(sql -> RetentionTables.mark(sql, now())).join();
        }
    }

    /** The last position whose reading is at least this old. */
    long lastOlderThan(Duration age) {
        return database.read(sql -> RetentionTables.arrivedBy(sql, now() - age.toMillis()));
    }

    private long now() {
        return earlierRuns + thisRun.elapsed().toMillis();
    }
}
