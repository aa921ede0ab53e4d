package dev.roost.directory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class HandlesInOrderTest {
    /** Restores skip handles, so a fleet has clusters of them far apart. */
    private static final long[] CLUSTERS = {1, 1_000_000, 1L << 31, 1L << 45};

    @Property(seed = "9176", tries = 50, shrinking = ShrinkingMode.OFF)
    void theMapAndTheSetHoldWhatASortedMapHolds(@ForAll long seed) {
        Random random = new Random(seed);
        int width = 1 + random.nextInt(200);
        NavigableMap<Long, String> model = new TreeMap<>();
        HandleMap<String> map = new HandleMap<>();
        HandleSet set = new HandleSet();
        for (int step = 0; step < 400; step++) {
            long handle = CLUSTERS[random.nextInt(CLUSTERS.length)] + random.nextInt(width);
            assertThat(map.get(handle)).isEqualTo(model.get(handle));
            if (random.nextInt(400) >= step) {
                model.put(handle, "at step " + step);
                map.put(handle, "at step " + step);
                set.add(handle);
            } else {
                assertThat(map.remove(handle)).isEqualTo(model.remove(handle));
                set.remove(handle);
            }
            assertThat(set.size()).isEqualTo(model.size());
            if (step % 20 == 0) {
                assertThat(set).containsExactlyElementsOf(model.keySet());
                assertThat(map.above(0)).containsExactlyElementsOf(model.values());
                assertThat(map.above(handle))
                        .containsExactlyElementsOf(model.tailMap(handle, false).values());
            }
        }
    }

    @Test
    void anIteratorSeesWhatChangesAheadOfIt() {
        HandleMap<Long> map = new HandleMap<>();
        HandleSet set = new HandleSet();
        for (long handle : new long[] {5, 6, 700}) {
            map.put(handle, handle);
            set.add(handle);
        }
        Iterator<Long> inMap = map.above(0).iterator();
        Iterator<Long> inSet = set.iterator();
        assertThat(inMap.next()).isEqualTo(inSet.next()).isEqualTo(5);

        for (long handle : new long[] {5, 6, 700}) {
            map.remove(handle);
            set.remove(handle);
        }
        for (long handle : new long[] {2, 300}) {
            map.put(handle, handle);
            set.add(handle);
        }

        assertThat(inMap).toIterable().containsExactly(300L);
        assertThat(inSet).toIterable().containsExactly(300L);
    }
}
