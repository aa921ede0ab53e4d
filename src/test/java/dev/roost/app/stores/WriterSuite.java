package dev.roost.app.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

abstract class WriterSuite extends StoreSuite {
    @Test
    void aWriteThatFailsLeavesNothingAndTakesNoOtherWithIt() {
        CountDownLatch release = new CountDownLatch(1);
        try (Database database = newDatabase()) {
            var blocker = database.write(sql -> Uninterruptibles.awaitUninterruptibly(release, Duration.ofSeconds(5)));
            var before = database.write(sql -> insert(sql, "test-1"));
            var failing = database.write(sql -> insert(sql, "test-2") + insert(sql, "test-1"));
            var after = database.write(sql -> insert(sql, "test-3"));
            release.countDown();

            assertThat(blocker.join()).isTrue();
            assertThat(before.join() + after.join()).isEqualTo(2);
            assertThatThrownBy(failing::join).hasCauseInstanceOf(StoreException.class);
            assertThat(names(database)).containsExactly("test-1", "test-3");
        }
    }

    @Test
    void readersSeeNothingBeforeItIsCommitted() {
        try (Database database = newDatabase()) {
            List<String> seenMeanwhile = database.write(sql -> {
                        insert(sql, "test-1");
                        return names(database);
                    })
                    .join();
            assertThat(seenMeanwhile).isEmpty();
            assertThat(names(database)).containsExactly("test-1");
        }
    }

    @Test
    void closingCommitsWhatWaitsAndRefusesTheRest() {
        Database database = newDatabase();
        var waiting = database.write(sql -> insert(sql, "test-1"));
        database.close();
        assertThat(waiting).isCompletedWithValue(1);
        assertThat(database.write(sql -> insert(sql, "test-2"))).isCompletedExceptionally();
    }

    @Test
    void anyTextAndAnyBytesCanBeStored() {
        try (Database database = newDatabase()) {
            assertThat(database.write(sql -> insert(sql, "test-\u00e9\ud83d\udc14'; --") + insert(sql, "test-z\0"))
                            .join())
                    .isEqualTo(2);
            assertThat(names(database)).hasSize(2).contains("test-\u00e9\ud83d\udc14'; --");
        }
    }

    private static int insert(Sql sql, String name) {
        return sql.update("INSERT INTO serials (name, last_given) VALUES (?, 0)", name);
    }

    private static List<String> names(Database database) {
        return database.read(
                sql -> sql.list("SELECT name FROM serials WHERE name LIKE 'test%' ORDER BY name", Row::text));
    }
}
