package dev.roost.store;

import com.zaxxer.hikari.HikariConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;

/** What differs between the two databases, up to a connection. */
sealed interface Engine permits Sqlite, Postgres {
    /** For messages. It holds no password. */
    String name();

    /** Whether other processes write to it too. */
    boolean isShared();

    /** The few spellings in which the migrations differ. */
    Map<String, String> placeholders();

    DataSource forMigrations();

    void configureReaders(HikariConfig pool);

    /** A connection on which each commit is durable. */
    Connection connectWriter() throws SQLException;

    boolean isDamage(SQLException failure);
}
