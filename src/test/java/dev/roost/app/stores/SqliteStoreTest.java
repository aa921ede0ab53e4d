package dev.roost.app.stores;

import dev.roost.store.Database;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest {
    @TempDir
    Path folder;

    private Database empty() {
        return Database.sqlite(folder.resolve("db"), false);
    }

    @Nested
    class Writes extends WriterSuite {
        @Override
        Database newDatabase() {
            return empty();
        }
    }

    @Nested
    class Devices extends RegistrySuite {
        @Override
        Database newDatabase() {
            return empty();
        }
    }

    @Nested
    class Readings extends LogSuite {
        @Override
        Database newDatabase() {
            return empty();
        }
    }

    @Nested
    class OldReadings extends RetentionSuite {
        @Override
        Database newDatabase() {
            return empty();
        }
    }

    @Nested
    class Contexts extends ContextSuite {
        @Override
        Database newDatabase() {
            return empty();
        }
    }
}
