package dev.roost.registry;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnsTest {
    @Test
    void eachOwnersWorkRunsInOrderOnManyThreads() {
        Map<Integer, List<Integer>> seen = new ConcurrentHashMap<>();
        try (Turns<Integer> turns = new Turns<>("test", 8)) {
            IntStream.range(0, 10_000)
                    .mapToObj(i -> turns.forMessage(
                            i % 20,
                            0,
                            () -> CompletableFuture.supplyAsync(
                                    () -> seen.computeIfAbsent(i % 20, owner -> new ArrayList<>())
                                            .add(i))))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        assertThat(seen)
                .hasSize(20)
                .allSatisfy((owner, order) -> assertThat(order).hasSize(500).isSorted());
    }

    @Test
    void aFullLineRefusesOnlyItsOwnMessagesAndNeverTheOperator() {
        CompletableFuture<String> disk = new CompletableFuture<>();
        try (Turns<String> turns = new Turns<>("test", 1)) {
            List<CompletableFuture<String>> line = IntStream.range(0, 1024)
                    .mapToObj(i -> turns.forMessage("busy", 0, () -> disk))
                    .toList();

            assertThatThrownBy(turns.forMessage("busy", 0, () -> disk)::join).hasMessageContaining("overloaded");
            assertThat(turns.forMessage("other", 0, () -> completedFuture("served"))
                            .join())
                    .isEqualTo("served");
            CompletableFuture<String> operator = turns.forOperator("busy", () -> completedFuture("revoked"));
            disk.complete("stored");

            assertThat(operator.join()).isEqualTo("revoked");
            assertThat(line).allMatch(CompletableFuture::isDone);
        }
    }

    @ParameterizedTest
    @CsvSource({"250, 5000", "251, 3073"})
    void whileTurnsStartLateOnlySoManyMessagesMayWait(int millisLate, int taken) {
        AtomicLong nanos = new AtomicLong();
        Ticker ticker = new Ticker() {
            @Override
            public long read() {
                return nanos.get();
            }
        };
        CompletableFuture<String> first = new CompletableFuture<>();
        CompletableFuture<String> secondHasStarted = new CompletableFuture<>();
        CompletableFuture<String> second = new CompletableFuture<>();
        List<CompletableFuture<String>> all;
        CompletableFuture<String> operator;
        try (Turns<Integer> turns = new Turns<>("test", 1, ticker)) {
            var unused = turns.forOperator(-1, () -> completedFuture(first.join()));
            unused = turns.forOperator(-2, () -> {
                secondHasStarted.complete("started");
                return completedFuture(second.join());
            });
            nanos.set(Duration.ofMillis(millisLate).toNanos());
            first.complete("done");
            secondHasStarted.join();

            all = IntStream.range(0, 5000)
                    .mapToObj(i -> turns.forMessage(i, 0, () -> completedFuture("stored")))
                    .toList();
            operator = turns.forOperator(-3, () -> completedFuture("revoked"));
            second.complete("done");
        }

        assertThat(all.stream().filter(message -> !message.isCompletedExceptionally()))
                .hasSize(taken);
        assertThat(operator).isCompletedWithValue("revoked");
    }

    @Test
    void theBytesThatWaitAreBoundedAndTheRoomComesBack() {
        CompletableFuture<String> disk = new CompletableFuture<>();
        try (Turns<Integer> turns = new Turns<>("test", 2)) {
            List<CompletableFuture<String>> all = IntStream.range(0, 2000)
                    .mapToObj(i -> turns.forMessage(i, 16_384, () -> disk))
                    .toList();
            assertThat(all.stream()
                            .filter(message -> !message.isCompletedExceptionally())
                            .count())
                    .isBetween(900L, 1024L);

            disk.complete("stored");
            await().until(() -> !turns.forMessage(0, 16_384, () -> disk).isCompletedExceptionally());
        }
    }

    @Test
    void ownersThatFloodLeaveRoomForTheOthers() {
        CompletableFuture<String> disk = new CompletableFuture<>();
        try (Turns<Integer> turns = new Turns<>("test", 1)) {
            List<CompletableFuture<String>> flood = IntStream.range(0, 20_000)
                    .mapToObj(i -> turns.forMessage(i % 50, 16_384, () -> disk))
                    .toList();

            assertThat(flood.get(19_999)).isCompletedExceptionally();
            assertThat(turns.forMessage(-1, 100, () -> completedFuture("served"))
                            .join())
                    .isEqualTo("served");
            disk.complete("stored");
        }
    }

    @Test
    void aTurnThatThrowsDoesNotBlockTheLine() {
        try (Turns<String> turns = new Turns<>("test", 1)) {
            CompletableFuture<String> broken = turns.forMessage("a", 0, () -> {
                throw new IllegalStateException("broken");
            });
            assertThat(turns.forMessage("a", 0, () -> completedFuture("next")).join())
                    .isEqualTo("next");
            assertThat(broken).isCompletedExceptionally();
        }
    }

    @Test
    void closingFinishesWhatWasTakenAndRefusesTheRest() {
        Turns<String> turns = new Turns<>("test", 1);
        CompletableFuture<String> disk = new CompletableFuture<>();
        CompletableFuture<String> taken = turns.forMessage("a", 0, () -> disk);
        CompletableFuture<Void> closed = CompletableFuture.runAsync(turns::close);

        await().until(() ->
                turns.forMessage("b", 0, () -> completedFuture("late")).isCompletedExceptionally());
        assertThat(closed).isNotDone();
        disk.complete("stored");
        closed.join();
        assertThat(taken).isCompletedWithValue("stored");
    }

    @ParameterizedTest
    @CsvSource({"100, 768", "16384, 263"})
    void untrustedSendersLeaveRoomInALineForATrustedOneAndTheOrderHolds(int bytes, int taken) {
        CompletableFuture<Boolean> disk = new CompletableFuture<>();
        List<Integer> judged = new ArrayList<>();
        try (Turns<String> turns = new Turns<>("test", 1)) {
            for (int i = 0; i <= 2000; i++) {
                int number = i;
                var unused = turns.forMessage("device", bytes, number == 2000, () -> {
                    judged.add(number);
                    return disk;
                });
            }
            disk.complete(true);
        }

        assertThat(judged).endsWith(2000).hasSize(taken + 1).isSorted();
    }
}
