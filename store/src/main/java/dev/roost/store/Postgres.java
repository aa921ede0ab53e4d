package dev.roost.store;

import com.zaxxer.hikari.HikariConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** A PostgreSQL database, 14 or newer, that any number of gateways share. */
public final class Postgres implements Engine {
    private static final int CONNECT_SECONDS = 3;
    private static final int SILENCE_SECONDS = 20;
    private static final int ROWS_AT_ONCE = 2000;
    private static final int OLDEST_VERSION = 14;

    /** A plan that was made while a table was small would otherwise go on scanning it. */
    private static final String PLANNER = "SET enable_seqscan = off; SET jit = off";

    private final PGSimpleDataSource source;
    private final PGSimpleDataSource patientSource;

    /**
     * Does not connect yet.
     *
     * @throws IllegalArgumentException if the URL is not one of PostgreSQL; the message does not repeat it
     */
    public Postgres(String url, Optional<String> password) {
        if (Driver.parseURL(url, null) == null) {
            throw new IllegalArgumentException("expected a URL such as jdbc:postgresql://HOST/DATABASE?user=USER");
        }
        source = source(url, password, SILENCE_SECONDS);
        patientSource = source(url, password, 0);
    }

    private static PGSimpleDataSource source(String url, Optional<String> password, int silenceSeconds) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url);
        password.ifPresent(source::setPassword);
        source.setApplicationName("roost");
        source.setConnectTimeout(CONNECT_SECONDS);
        source.setLoginTimeout(2 * CONNECT_SECONDS);
        source.setSocketTimeout(silenceSeconds);
        source.setTcpKeepAlive(true);
        source.setDefaultRowFetchSize(ROWS_AT_ONCE);
        source.setReWriteBatchedInserts(true);
        // Errors would quote rows, and so sealed secrets.
        source.setLogServerErrorDetail(false);
        return source;
    }

    @Override
    public String name() {
        return source.getDatabaseName() + " at " + String.join(",", source.getServerNames());
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public Map<String, String> placeholders() {
        return Map.of(
                "bytes",
                "BYTEA",
                "position",
                "BIGINT",
                "readingKeys",
                "PRIMARY KEY (identity, id), UNIQUE (id)",
                "clustered",
                "",
                "sharedOnly",
                "");
    }

    @Override
    public DataSource forMigrations() {
        return patientSource;
    }

    void requireSupported() {
        try (Connection connection = source.getConnection()) {
            int version = connection.getMetaData().getDatabaseMajorVersion();
            if (version < OLDEST_VERSION) {
                throw new StoreException(
                        "the database " + name() + " runs PostgreSQL " + version + "; Roost needs 14 or newer");
            }
        } catch (SQLException e) {
            throw new StoreException("cannot reach the database " + name() + ": " + Sql.inOneLine(e), e);
        }
    }

    @Override
    public void configureReaders(HikariConfig pool) {
        pool.setDataSource(source);
        // Only inside a transaction does the driver fetch a long result piece by piece.
        pool.setAutoCommit(false);
        pool.setIsolateInternalQueries(true);
        pool.setConnectionInitSql(PLANNER);
        pool.setConnectionTimeout(TimeUnit.SECONDS.toMillis(CONNECT_SECONDS));
        pool.setValidationTimeout(TimeUnit.SECONDS.toMillis(1));
    }

    @Override
    public Connection connectWriter() throws SQLException {
        return Connections.setUp(
                source.getConnection(),
                PLANNER,
                "SET default_transaction_isolation = 'repeatable read'",
                // A gateway that freezes while it holds the write lock must not stop the others for long.
                "SET idle_in_transaction_session_timeout = '8s'",
                "SET lock_timeout = '15s'",
                "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'");
    }

    /** The server ends this one when it falls silent, which frees its locks. */
    Connection connectWatcher() throws SQLException {
        return Connections.setUp(source.getConnection(), "SET idle_session_timeout = '8s'", "LISTEN roost");
    }

    @Override
    public boolean isDamage(SQLException failure) {
        return "XX001".equals(failure.getSQLState()) || "XX002".equals(failure.getSQLState());
    }
}
