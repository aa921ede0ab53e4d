package dev.roost.app.operations.sql;

import dev.roost.store.StoreException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/**
 * A SQLite file as it stands. Unlike the gateway's own way in, it never migrates: a backup taken before an upgrade
 * must not change the database that the older release is still running on.
 */
public final class DatabaseFile implements AutoCloseable {
    private static final int BUSY_MILLIS = 30_000;

    private final Path path;
    private final Connection connection;

    private DatabaseFile(Path path, boolean readOnly) {
        this.path = path;
        SQLiteConfig config = new SQLiteConfig();
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        config.setReadOnly(readOnly);
        config.setBusyTimeout(BUSY_MILLIS);
        try {
            connection = config.createConnection("jdbc:sqlite:" + path.toUri());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public static DatabaseFile toRead(Path path) {
        return new DatabaseFile(path, true);
    }

    public static DatabaseFile toChange(Path path) {
        return new DatabaseFile(path, false);
    }

    /** Writes the state of one moment into an empty file, and holds up no writer. */
    public void copyTo(Path empty) {
        update("VACUUM INTO ?", empty.toAbsolutePath().toString());
    }

    int update(String statement, Object... values) {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            for (int i = 0; i < values.length; i++) {
                prepared.setObject(i + 1, values[i]);
            }
            return prepared.executeUpdate();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private StoreException failure(SQLException cause) {
        return new StoreException("cannot use the database " + path + ": " + cause.getMessage(), cause);
    }

    /** Drops a transaction that is still open. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
