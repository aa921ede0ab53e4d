package dev.roost.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelayTest {
    private final List<Integer> visited = new ArrayList<>();

    private static void relay(int count, Consumer<Integer> visitor) {
        try (Relay<Integer> relay = new Relay<>(visitor)) {
            IntStream.range(0, count).forEach(relay::add);
            relay.finish();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, Relay.BATCH, 5 * Relay.BATCH + 1})
    void everyItemIsVisitedOnceAndInOrder(int count) {
        relay(count, visited::add);

        assertThat(visited).isEqualTo(IntStream.range(0, count).boxed().toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2 * Relay.BATCH, 3 * Relay.BATCH})
    void aVisitThatFailsIsTheLastAndItsFailureIsTheCallers(int failing) {
        StoreException damage = new StoreException("a damaged row");

        assertThatThrownBy(() -> relay(3 * Relay.BATCH + 1, item -> {
                    if (item == failing) {
                        throw damage;
                    }
                    visited.add(item);
                }))
                .isSameAs(damage);
        assertThat(visited).hasSize(failing);
    }
}
