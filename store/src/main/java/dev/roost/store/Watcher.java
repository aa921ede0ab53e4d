package dev.roost.store;

import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection to PostgreSQL that hears when another gateway has written, and that holds the lock of the gateway
 * which leads. Notifications only save time: the tables are read twice a second anyway.
 */
final class Watcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
    private static final int BEAT_MILLIS = 500;

    /** Shorter than the silence after which the server gives the lock to another. */
    private static final Duration TERM = Duration.ofSeconds(4);

    private final Thread thread = new Thread(this::run, "roost-watch-database");
    private final Postgres postgres;
    private final String author;
    private final Runnable wake;
    private volatile long leadsUntil = System.nanoTime();
    private volatile boolean closed;

    Watcher(Postgres postgres, String author, Runnable wake) {
        this.postgres = postgres;
        this.author = author;
        this.wake = wake;
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    boolean leads() {
        return leadsUntil - System.nanoTime() > 0;
    }

    private void run() {
        while (!closed) {
            try (Connection connection = postgres.connectWatcher()) {
                watch(connection);
            } catch (SQLException | StoreException e) {
                leadsUntil = System.nanoTime();
                LOG.debug("The database is away", e);
                wake.run();
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(BEAT_MILLIS));
            }
        }
    }

    private void watch(Connection connection) throws SQLException {
        Sql sql = new Sql(connection, true);
        boolean leads = false;
        while (!closed) {
            long beat = System.nanoTime();
            leads = sql.find(
                            "SELECT CASE WHEN ? THEN TRUE ELSE pg_try_advisory_lock('write_lock'::regclass::oid::bigint) END",
                            Row::flag,
                            leads)
                    .orElseThrow();
            leadsUntil = beat + (leads ? TERM.toNanos() : 0);
            wake.run();
            while (!closed && System.nanoTime() - beat < TimeUnit.MILLISECONDS.toNanos(BEAT_MILLIS)) {
                for (PGNotification news : connection.unwrap(PGConnection.class).getNotifications(BEAT_MILLIS / 5)) {
                    if (!news.getParameter().equals(author)) {
                        wake.run();
                    }
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        leadsUntil = System.nanoTime();
        Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(1));
    }
}
