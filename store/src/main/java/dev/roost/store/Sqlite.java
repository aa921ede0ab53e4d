package dev.roost.store;

import com.zaxxer.hikari.HikariConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** A database in one file, for one gateway. */
record Sqlite(String name, SQLiteDataSource source) implements Engine {
    private static final int CACHE_KIB = 32 * 1024;
    private static final int CHECKPOINT_PAGES = 2000;
    private static final int LOG_BYTES_KEPT = 32 << 20;

    static Sqlite at(Path file, boolean mustExist) {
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
        return new Sqlite(file.toString(), source);
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public Map<String, String> placeholders() {
        return Map.of(
                "bytes",
                "BLOB",
                "position",
                "INTEGER",
                "readingKeys",
                "PRIMARY KEY (id)",
                "clustered",
                "WITHOUT ROWID",
                "sharedOnly",
                "--");
    }

    @Override
    public DataSource forMigrations() {
        return source;
    }

    @Override
    public void configureReaders(HikariConfig pool) {
        pool.setDataSource(source);
    }

    @Override
    public Connection connectWriter() throws SQLException {
        return Connections.setUp(
                source.getConnection(),
                "PRAGMA cache_size = -" + CACHE_KIB,
                "PRAGMA wal_autocheckpoint = " + CHECKPOINT_PAGES,
                // On macOS a plain sync stops at the drive's cache.
                "PRAGMA fullfsync = ON");
    }

    @Override
    public boolean isDamage(SQLException failure) {
        return failure.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code
                || failure.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code;
    }
}
