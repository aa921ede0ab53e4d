package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackgroundTest {
    @ParameterizedTest
    @CsvSource({"0, 2048", "2, 2048", "1000, 6"})
    void aBurstIsServedOnlyWhileItsReadsHaveNotWaitedTooLong(int millisEach, int served) {
        MovableTicker ticker = new MovableTicker();
        CompletableFuture<Boolean> allQueued = new CompletableFuture<>();
        AtomicInteger runs = new AtomicInteger();
        List<Reason> refused = new CopyOnWriteArrayList<>();
        try (Background background = new Background(1, ticker)) {
            background.run(allQueued::join, failure -> {});
            for (int i = 0; i < 2100; i++) {
                background.run(
                        () -> {
                            runs.incrementAndGet();
                            ticker.advance(Duration.ofMillis(millisEach));
                        },
                        failure -> refused.add(((Refusal) failure).reason()));
            }
            allQueued.complete(true);
        }

        assertThat(runs).hasValue(served);
        assertThat(refused).hasSize(2100 - served).containsOnly(Reason.OVERLOADED);
    }
}
