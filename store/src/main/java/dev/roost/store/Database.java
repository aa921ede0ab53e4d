package dev.roost.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gateway's database: many readers, and one writer that commits in groups. */
public final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final int READERS = 8;

    private final AtomicBoolean damaged = new AtomicBoolean();
    private final Changes changes = new Changes();
    private final Engine engine;
    private final GroupCommit writer;
    private final HikariDataSource readers;
    private final Optional<Watcher> watcher;
    private volatile @Nullable Loading loading;

    private record Loading(Thread thread, Sql sql) {}

    private Database(Engine engine, boolean mustExist) {
        Migrations.apply(engine, mustExist);
        this.engine = engine;
        HikariConfig pool = new HikariConfig();
        pool.setPoolName("roost-read");
        pool.setMaximumPoolSize(READERS);
        pool.setMinimumIdle(1);
        engine.configureReaders(pool);
        readers = new HikariDataSource(pool);
        writer = new GroupCommit(engine, Optional.of(changes).filter(any -> engine.isShared()));
        watcher = engine instanceof Postgres postgres
                ? Optional.of(new Watcher(postgres, changes.author, writer::wake))
                : Optional.empty();
    }

    /**
     * Opens a SQLite file, and migrates it.
     *
     * @param mustExist refuses to start afresh, which would forget every counter and so accept replays
     */
    public static Database sqlite(Path file, boolean mustExist) {
        return new Database(Sqlite.at(file, mustExist), mustExist);
    }

    /** The same for a database that other gateways may be using. */
    public static Database postgres(Postgres server, boolean mustExist) {
        server.requireSupported();
        return new Database(server, mustExist);
    }

    /** It holds no password. */
    public String name() {
        return engine.name();
    }

    public boolean isShared() {
        return engine.isShared();
    }

    /** Whether this is the one gateway that does, for now, what only one may. */
    public boolean leads() {
        return watcher.map(Watcher::leads).orElse(true);
    }

    /**
     * Runs work that fills memory and adds followers. All that it reads is of one moment, and from then on the followers
     * hear what other gateways change. Call it once.
     */
    public <T> T load(Supplier<T> work) {
        if (!isShared()) {
            return work.get();
        }
        T loaded = read(sql -> {
            sql.update("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            loading = new Loading(Thread.currentThread(), sql);
            try {
                T result = work.get();
                changes.startFrom(sql);
                return result;
            } finally {
                loading = null;
            }
        });
        watcher.ifPresent(Watcher::start);
        return loaded;
    }

    /** Sets who reloads one kind of subject that {@link Sql#changed} names. Kinds take their turns in the order added. */
    public void follow(String kind, Follower follower) {
        changes.follow(kind, follower);
    }

    /** Adds work that looks for new rows by itself. It runs after the followers, at the start of every transaction. */
    public void followLog(Consumer<Sql> follower) {
        changes.followLog(follower);
    }

    /** Completes once memory holds all that other gateways had stored when this was called. */
    public CompletableFuture<?> catchUp() {
        return isShared() ? writer.catchUp() : completedFuture(true);
    }

    /** Says that memory can no longer be brought up to date. No write succeeds after that. */
    public StoreException abandon(String cause) {
        return changes.abandon(cause);
    }

    /** Completes with the cause if only a new start can help. */
    public CompletableFuture<String> abandoned() {
        return changes.abandoned();
    }

    /**
     * Runs the work atomically, and completes once it is on disk. Writes run and complete in the order given, on one
     * thread, so what follows from them must be quick. The work may run twice, so it must change only the database;
     * memory changes in {@link Sql#afterCommit}.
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
        Loading snapshot = loading;
        if (snapshot != null && snapshot.thread.equals(Thread.currentThread())) {
            return work.apply(snapshot.sql);
        }
        try (Sql sql = new Sql(readers.getConnection(), isShared())) {
            return work.apply(sql);
        } catch (SQLException e) {
            throw Sql.failure(e);
        } catch (StoreException e) {
            noteDamage(e);
            throw e;
        }
    }

    private void noteDamage(StoreException failure) {
        if (failure.getCause() instanceof SQLException cause && engine.isDamage(cause) && !damaged.getAndSet(true)) {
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
        watcher.ifPresent(Watcher::close);
        writer.close();
        readers.close();
    }
}
