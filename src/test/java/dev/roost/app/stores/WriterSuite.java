package dev.roost.app.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 15, 16, 17, 50})
    void rowsThatAreInsertedTogetherKeepTheirOwnValues(int count) {
        List<Object> values = new ArrayList<>();
        for (long row = 0; row < count; row++) {
            Collections.addAll(values, "test-" + row, row);
        }
        try (Database database = newDatabase()) {
            Database.await(database.write(sql -> {
                sql.insertAll("INSERT INTO serials (name, last_given)", 2, values);
                return true;
            }));

            List<Object> stored = new ArrayList<>();
            database.forEach(
                    "SELECT name, last_given FROM serials WHERE name LIKE 'test-%' ORDER BY last_given",
                    row -> Collections.addAll(stored, row.text(), row.number()));
            assertThat(stored).isEqualTo(values);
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
