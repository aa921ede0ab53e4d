package dev.roost.directory;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.verifier.Refusal;
import org.junit.jupiter.api.Test;

class QuotaTest {
    private final Quota quota = new Quota("things", 10, 100);

    @Test
    void growthPastTheMemoryIsRefusedAndShrinkingAlwaysFits() throws Refusal {
        quota.add(1, 150);
        assertThatThrownBy(() ->
                        quota.reserve(0, 1, () -> completedFuture("grown")).join())
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("the memory for things is used up");
        assertThat(quota.reserve(0, -10, () -> completedFuture("shrunk"))).isCompletedWithValue("shrunk");
    }

    @Test
    void aChangeThatFailsGivesItsRoomBack() throws Refusal {
        assertThat(quota.reserve(10, 100, () -> failedFuture(new IllegalStateException())))
                .isCompletedExceptionally();
        assertThat(quota.reserve(10, 100, () -> completedFuture("stored"))).isCompletedWithValue("stored");
    }
}
