package dev.roost.app.stores;

import dev.roost.app.testing.PostgresServer;
import dev.roost.store.Database;
import dev.roost.store.Postgres;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

@Tag("peers")
class PostgresStoreTest {
    private static Database empty() {
        return Database.postgres(
                new Postgres(PostgresServer.shared().newDatabase(), Optional.of(PostgresServer.PASSWORD)), false);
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
