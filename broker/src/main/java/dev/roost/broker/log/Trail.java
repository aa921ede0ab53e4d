package dev.roost.broker.log;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where one device's latest readings are: a position for each topic, the highest being the head of its chain. */
final class Trail {
    /** A device that keeps registering new topics loses the pointer to the one that has been silent longest. */
    static final int MAX_TOPICS = 256;

    private static final long[] NO_POSITIONS = {};

    /** Devices of one model share their list of paths. */
    private static final LoadingCache<List<String>, List<String>> MODELS =
            CacheBuilder.newBuilder().maximumSize(1000).build(CacheLoader.from(paths -> paths));

    private List<String> paths = List.of();
    private long[] positions = NO_POSITIONS;

    /** 0 if the device has no reading. */
    synchronized long head() {
        return positions.length == 0 ? 0 : Longs.max(positions);
    }

    /** 0 if the topic has no reading. */
    synchronized long latest(String path) {
        int index = paths.indexOf(path);
        return index < 0 ? 0 : positions[index];
    }

    synchronized void note(String path, long position) {
        int index = paths.indexOf(path);
        if (index < 0) {
            List<String> changed = new ArrayList<>(paths);
            if (paths.size() == MAX_TOPICS) {
                index = Longs.indexOf(positions, Longs.min(positions));
                changed.set(index, path.intern());
            } else {
                index = paths.size();
                changed.add(path.intern());
                positions = Arrays.copyOf(positions, index + 1);
            }
            paths = MODELS.getUnchecked(List.copyOf(changed));
        }
        positions[index] = Math.max(positions[index], position);
    }

    synchronized Map<String, Long> pointers() {
        Map<String, Long> pointers = new HashMap<>();
        for (int i = 0; i < positions.length; i++) {
            pointers.put(paths.get(i), positions[i]);
        }
        return pointers;
    }
}
