package dev.roost.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("a b?c#.db");
    }

    private static int insert(Sql sql, String name) {
        return sql.update("INSERT INTO serials (name, last_given) VALUES (?, 0)", name);
    }

    private static List<String> names(Database database) {
        return database.read(
                sql -> sql.list("SELECT name FROM serials WHERE name LIKE 'test%' ORDER BY name", Row::text));
    }

    @Test
    void writesCompleteInOrderAndAreThereAfterReopening() {
        List<Long> completed = new CopyOnWriteArrayList<>();
        CountDownLatch release = new CountDownLatch(1);
        try (Database database = Database.sqlite(file(), false)) {
            var blocker = database.write(sql -> awaitRelease(release));
            List<CompletableFuture<Void>> writes = IntStream.range(0, 3000)
                    .mapToObj(
                            i -> database.write(sql -> sql.nextSerial("handle")).thenAccept(completed::add))
                    .toList();
            release.countDown();
            blocker.join();
            writes.forEach(CompletableFuture::join);
        }
        assertThat(completed).hasSize(3000).isSorted().doesNotHaveDuplicates();
        try (Database database = Database.sqlite(file(), true)) {
            assertThat(database.write(sql -> sql.nextSerial("handle")).join()).isEqualTo(3001);
        }
    }

    @Test
    void everyCommitIsSynced() {
        try (Database database = Database.sqlite(file(), false)) {
            assertThat(database.write(sql -> sql.find("PRAGMA synchronous", Row::number))
                            .join())
                    .as("FULL")
                    .contains(2L);
            assertThat(database.write(sql -> sql.find("PRAGMA journal_mode", Row::text))
                            .join())
                    .contains("wal");
        }
    }

    @Test
    void aFullDatabaseFailsWritesIsUnhealthyAndRecovers() {
        try (Database database = Database.sqlite(file(), false)) {
            var tooMuch = database.write(sql -> {
                assertThat(sql.find("PRAGMA max_page_count = 1", Row::number)).isPresent();
                return insert(sql, "test" + "x".repeat(100_000));
            });
            assertThatThrownBy(tooMuch::join).hasMessageContaining("full");
            assertThat(database.isHealthy()).isFalse();

            assertThat(database.write(sql -> insert(sql, "test-1")).join()).isEqualTo(1);
            assertThat(database.isHealthy()).isTrue();
            assertThat(names(database)).containsExactly("test-1");
        }
    }

    @Test
    void aNewerSchemaIsRefusedAndLeftAlone() throws IOException {
        try (Database database = Database.sqlite(file(), false)) {
            database.write(sql -> sql.update("""
                    INSERT INTO flyway_schema_history
                        (installed_rank, version, description, type, script, installed_by, execution_time, success)
                    VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', '', 0, 1)""")).join();
        }
        byte[] before = Files.readAllBytes(file());
        assertThatThrownBy(() -> Database.sqlite(file(), true))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("schema version 999, which a newer Roost wrote");
        assertThat(file()).hasBinaryContent(before);
    }

    @Test
    void aDamagedFileIsReportedInOneLineAndKept() throws IOException {
        Files.writeString(file(), "not a database ".repeat(100));
        assertThatThrownBy(() -> Database.sqlite(file(), true))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("not a database")
                .hasMessageNotContaining("\n");
        assertThat(file()).hasContent("not a database ".repeat(100));
    }

    @Test
    void aDatabaseThatMustExistIsNeverStartedAfresh() throws IOException {
        assertThatThrownBy(() -> Database.sqlite(file(), true)).hasMessageContaining("missing or empty");
        assertThat(file()).doesNotExist();
        Files.createFile(file());
        assertThatThrownBy(() -> Database.sqlite(file(), true)).hasMessageContaining("missing or empty");
    }

    private static boolean awaitRelease(CountDownLatch release) {
        try {
            return release.await(30, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
