package dev.roost.app.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.channel.ConnectionId;
import dev.roost.channel.oscore.ContextStore;
import dev.roost.channel.sql.ContextTable;
import dev.roost.store.Database;
import dev.roost.verifier.Identity;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

abstract class ContextSuite extends StoreSuite {
    private static final Identity PEER = Identity.parse("11".repeat(16));

    private static ContextStore.Stored context(int id) {
        return new ContextStore.Stored(new ConnectionId(new byte[] {(byte) id}), PEER, new byte[] {7, (byte) id});
    }

    @Test
    void noTwoOwnersOfAContextEverGetTheSameNumbers() {
        try (Database database = newDatabase()) {
            ContextTable table = new ContextTable(database, Runnable::run);
            table.create(context(1), 10).join();
            assertThat(table.reserve(context(1), 0, 10).join()).hasValue(10);
            assertThat(table.take(context(1), 10).join()).contains(new ContextStore.Claim(1, 20));
            assertThat(table.reserve(context(1), 0, 10).join())
                    .as("the former owner")
                    .isEmpty();
            assertThat(table.reserve(context(1), 1, 10).join()).hasValue(30);
            assertThat(table.create(context(1), 10)).failsWithin(Duration.ofSeconds(20));
            assertThat(database.isHealthy()).isTrue();
        }
    }

    @Test
    void aPeerKeepsItsEightNewestContexts() {
        try (Database database = newDatabase()) {
            ContextTable table = new ContextTable(database, Runnable::run);
            IntStream.rangeClosed(1, 8)
                    .forEach(id ->
                            assertThat(table.create(context(id), 10).join()).isEmpty());
            assertThat(table.create(context(9), 10).join())
                    .containsExactly(context(1).recipientId());
            assertThat(table.find(context(2).recipientId()).join()).isPresent();
            table.remove(PEER).join();
            assertThat(table.find(context(9).recipientId()).join()).isEmpty();
        }
    }
}
