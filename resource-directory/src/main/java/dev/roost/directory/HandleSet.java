package dev.roost.directory;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.LongStream;

/** Handles in ascending order, at eight bytes each. An iterator sees changes that lie ahead of it. */
final class HandleSet implements Iterable<Long> {
    private long[] handles = new long[1];
    private int size;

    synchronized void add(long handle) {
        // New handles are the highest, so the search is rarely needed.
        int found = size == 0 || handle > handles[size - 1] ? -size - 1 : find(handle);
        if (found < 0) {
            int index = -found - 1;
            handles = Longs.ensureCapacity(handles, size + 1, size / 4);
            System.arraycopy(handles, index, handles, index + 1, size++ - index);
            handles[index] = handle;
        }
    }

    synchronized void remove(long handle) {
        int index = find(handle);
        if (index >= 0) {
            System.arraycopy(handles, index + 1, handles, index, --size - index);
            if (size < handles.length / 2) {
                handles = Arrays.copyOf(handles, size);
            }
        }
    }

    synchronized int size() {
        return size;
    }

    @Override
    public Iterator<Long> iterator() {
        return LongStream.iterate(above(0), handle -> handle != 0, this::above).iterator();
    }

    /** 0, which is no handle, at the end. */
    private synchronized long above(long handle) {
        int found = find(handle);
        int index = found < 0 ? -found - 1 : found + 1;
        return index < size ? handles[index] : 0;
    }

    private int find(long handle) {
        return Arrays.binarySearch(handles, 0, size, handle);
    }
}
