package dev.roost.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** The gateway's database: many readers, and one writer that commits in groups. */
public final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final Set<Integer> DAMAGE =
            Set.of(SQLiteErrorCode.SQLITE_CORRUPT.code, SQLiteErrorCode.SQLITE_NOTADB.code);
    private static final int READERS = 8;
    private static final int CACHE_KIB = 32 * 1024;
    private static final int CHECKPOINT_PAGES = 2000;
    private static final int LOG_BYTES_KEPT = 32 << 20;

    private final AtomicBoolean damaged = new AtomicBoolean();
    private final GroupCommit writer;
    private final HikariDataSource readers;

    private Database(SQLiteDataSource source) {
        HikariConfig pool = new HikariConfig();
        pool.setPoolName("roost-read");
        pool.setDataSource(source);
        pool.setMaximumPoolSize(READERS);
        pool.setMinimumIdle(1);
        readers = new HikariDataSource(pool);
        writer = new GroupCommit(() -> connectWriter(source));
    }

    /**
     * Opens a SQLite file, and migrates it.
     *
     * @param mustExist refuses to start afresh, which would forget every counter and so accept replays
     */
    public static Database sqlite(Path file, boolean mustExist) {
        if (!Files.exists(file)) {
            if (mustExist) {
                throw Migrations.lost(file.toString());
            }
            // SQLite would make it readable to all; its log files copy these permissions.
            try {
                PrivateFiles.open(file).close();
            } catch (IOException e) {
                throw new StoreException("cannot write " + file + ": " + PrivateFiles.describe(e), e);
            }
        }
        if (!Files.isWritable(file)) {
            throw new StoreException("cannot write " + file + ": permission denied");
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setJournalSizeLimit(LOG_BYTES_KEPT);
        config.setGetGeneratedKeys(false);
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        Migrations.apply(source, file.toString(), mustExist);
        return new Database(source);
    }

    private static Sql connectWriter(SQLiteDataSource source) {
        try {
            Connection connection = source.getConnection();
            try (Statement statement = connection.createStatement()) {
                statement.execute("PRAGMA cache_size = -" + CACHE_KIB);
                statement.execute("PRAGMA wal_autocheckpoint = " + CHECKPOINT_PAGES);
                // On macOS a plain sync stops at the drive's cache.
                statement.execute("PRAGMA fullfsync = ON");
                connection.setAutoCommit(false);
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
            return new Sql(connection);
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
    }

    /**
     * Runs the work atomically, and completes once it is on disk. Writes run and complete in the order given, on one
     * thread, so what follows from them must be quick. The work may run twice, so it must change only the database.
     */
    public <T> CompletableFuture<T> write(Function<Sql, T> work) {
        return writer.submit(work);
    }

    /** The same, together with the other items of this bulk that are waiting. */
    public <I, O> CompletableFuture<O> write(Bulk<I, O> bulk, I item) {
        return writer.submit(bulk, item);
    }

    /** Waits for a write, and throws its own failure rather than a wrapper around it. */
    public static <T> T await(CompletableFuture<T> write) {
        try {
            return write.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** Runs queries on the calling thread. They see only what is on disk. */
    public <T> T read(Function<Sql, T> work) {
        try (Sql sql = new Sql(readers.getConnection())) {
            return work.apply(sql);
        } catch (SQLException e) {
            throw Sql.failure(e);
        } catch (StoreException e) {
            noteDamage(e);
            throw e;
        }
    }

    private void noteDamage(StoreException failure) {
        if (failure.getCause() instanceof SQLException cause
                && DAMAGE.contains(cause.getErrorCode())
                && !damaged.getAndSet(true)) {
            LOG.error("The database is damaged; stop the gateway and restore a backup: {}", cause.getMessage());
        }
    }

    /** Visits every row of a query, on the calling thread. */
    public void forEach(String query, Consumer<Row> visitor) {
        read(sql -> {
            sql.forEach(query, visitor);
            return true;
        });
    }

    public Timing committing() {
        return writer.timing();
    }

    public int waitingWrites() {
        return writer.waiting();
    }

    /** False from a failed write until one succeeds, and for good once a query has met damage. */
    public boolean isHealthy() {
        return writer.isHealthy() && !damaged.get();
    }

    @Override
    public void close() {
        writer.close();
        readers.close();
    }
}
