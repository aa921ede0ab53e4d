package dev.roost.directory;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.LongStream;

/**
 * Handles in ascending order, at eight bytes for up to 16 neighbours. An iterator sees changes that lie ahead of it.
 */
final class HandleSet implements Iterable<Long> {
    private static final int GROUP = 16;
    private static final long MEMBERS = (1L << GROUP) - 1;

    /** Each is a group's number, and below that a bit for each of its members. None is without one. */
    private long[] groups = new long[1];

    private int used;
    private int size;

    synchronized void add(long handle) {
        int index = placeOf(handle);
        if (!isGroupOf(index, handle)) {
            groups = Longs.ensureCapacity(groups, used + 1, used / 4);
            System.arraycopy(groups, index, groups, index + 1, used++ - index);
            groups[index] = emptyGroup(handle);
        }
        if ((groups[index] & bit(handle)) == 0) {
            groups[index] |= bit(handle);
            size++;
        }
    }

    synchronized void remove(long handle) {
        int index = placeOf(handle);
        if (!isGroupOf(index, handle) || (groups[index] & bit(handle)) == 0) {
            return;
        }
        groups[index] &= ~bit(handle);
        size--;
        if (groups[index] == emptyGroup(handle)) {
            System.arraycopy(groups, index + 1, groups, index, --used - index);
            if (used < groups.length / 2) {
                groups = Arrays.copyOf(groups, used);
            }
        }
    }

    synchronized int size() {
        return size;
    }

    @Override
    public Iterator<Long> iterator() {
        return LongStream.iterate(from(1), handle -> handle != 0, handle -> from(handle + 1))
                .iterator();
    }

    /** The lowest that is at least this one, or 0, which is no handle. */
    private synchronized long from(long handle) {
        for (int index = placeOf(handle); index < used; index++) {
            long members = groups[index] & MEMBERS & (isGroupOf(index, handle) ? -bit(handle) : MEMBERS);
            if (members != 0) {
                return (groups[index] >> GROUP) * GROUP + Long.numberOfTrailingZeros(members);
            }
        }
        return 0;
    }

    /** Where its group is, or would go. */
    private int placeOf(long handle) {
        return -Arrays.binarySearch(groups, 0, used, emptyGroup(handle)) - 1;
    }

    private boolean isGroupOf(int index, long handle) {
        return index < used && (groups[index] & ~MEMBERS) == emptyGroup(handle);
    }

    private static long emptyGroup(long handle) {
        return (handle / GROUP) << GROUP;
    }

    private static long bit(long handle) {
        return 1L << (handle % GROUP);
    }
}
