package dev.roost.channel.oscore;

import static dev.roost.channel.Samples.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.channel.Fault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class NumbersTest {
    @Property(seed = "8613", tries = 300)
    void theWindowTakesEachRecentNumberOnce(
            @ForAll @Size(max = 300) List<@IntRange(min = -80, max = 80) Integer> steps) {
        ReplayWindow window = new ReplayWindow(-1);
        TreeSet<Long> seen = new TreeSet<>(Set.of(-1L));
        for (int step : steps) {
            long number = Math.max(0, seen.last() + step);
            boolean expected = !seen.contains(number) && number > seen.last() - 64;
            assertThat(window.isNew(number)).isEqualTo(expected);
            if (expected) {
                window.mark(number);
                seen.add(number);
            }
        }
    }

    @Test
    void noNumberIsUsedBeforeItsReservationIsOnDisk() throws Exception {
        List<CompletableFuture<Long>> writes = new ArrayList<>();
        SenderNumbers numbers = new SenderNumbers(0, 4, count -> {
            writes.add(new CompletableFuture<>());
            return writes.get(writes.size() - 1);
        });
        for (long expected = 0; expected < 4; expected++) {
            assertThat(numbers.next()).isEqualTo(expected);
        }
        assertThat(writes).hasSize(1);
        assertFails(Fault.OVERLOADED, numbers::next);
        writes.get(0).completeExceptionally(new IOException("the disk is full"));
        assertFails(Fault.OVERLOADED, numbers::next);
        writes.get(1).complete(100L);

        assertThat(numbers.next()).isEqualTo(100);
    }

    @Test
    void aContextEndsWithItsLastPartialIv() throws Exception {
        SenderNumbers numbers = new SenderNumbers((1L << 40) - 1, 8, count -> new CompletableFuture<>());

        assertThat(numbers.next()).isEqualTo(0xff_ffff_ffffL);
        assertFails(Fault.UNKNOWN_CONTEXT, numbers::next);
    }
}
