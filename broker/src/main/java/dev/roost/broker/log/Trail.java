package dev.roost.broker.log;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Where one device's latest readings are: a position for each topic, the highest being the head of its chain. */
final class Trail {
    /** A device that keeps registering new topics loses the pointer to the one that has been silent longest. */
    static final int MAX_TOPICS = 256;

    private static final String[] NO_PATHS = {};
    private static final long[] NO_POSITIONS = {};

    private String[] paths = NO_PATHS;
    private long[] positions = NO_POSITIONS;

    /** 0 if the device has no reading. */
    synchronized long head() {
        return positions.length == 0 ? 0 : Longs.max(positions);
    }

    /** 0 if the topic has no reading. */
    synchronized long latest(String path) {
        int index = indexOf(path);
        return index < 0 ? 0 : positions[index];
    }

    synchronized void note(String path, long position) {
        int index = indexOf(path);
        if (index < 0) {
            if (paths.length == MAX_TOPICS) {
                index = Longs.indexOf(positions, Longs.min(positions));
            } else {
                index = paths.length;
                paths = Arrays.copyOf(paths, index + 1);
                positions = Arrays.copyOf(positions, index + 1);
            }
            paths[index] = path.intern();
        }
        positions[index] = Math.max(positions[index], position);
    }

    synchronized Map<String, Long> pointers() {
        Map<String, Long> pointers = new HashMap<>();
        for (int i = 0; i < paths.length; i++) {
            pointers.put(paths[i], positions[i]);
        }
        return pointers;
    }

    private int indexOf(String path) {
        for (int i = 0; i < paths.length; i++) {
            if (paths[i].equals(path)) {
                return i;
            }
        }
        return -1;
    }
}
