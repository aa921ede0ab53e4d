package dev.roost.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A private folder that one process holds at a time. The system frees the lock however the process ends. */
public final class DataFolder implements AutoCloseable {
    /** Closing any channel to a file drops the whole process's lock on it, so no second one may be opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** The holder says what kind of program holds such a folder, for the message to a second one. */
    public static DataFolder open(Path folder, String holder) {
        try {
            PrivateFiles.createFolder(folder);
            Path path = folder.toRealPath();
            FileChannel lock = HELD.add(path) ? tryLock(path) : null;
            if (lock == null) {
                throw new StoreException("another " + holder + " is already using the folder " + path);
            }
            return new DataFolder(path, lock);
        } catch (IOException e) {
            throw new StoreException("cannot write to the folder " + folder + ": " + PrivateFiles.describe(e), e);
        }
    }

    private static @Nullable FileChannel tryLock(Path path) throws IOException {
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = PrivateFiles.open(path.resolve("lock"));
            locked = channel.tryLock() != null;
            return locked ? channel : null;
        } finally {
            if (!locked) {
                HELD.remove(path);
                if (channel != null) {
                    channel.close();
                }
            }
        }
    }

    public Path path() {
        return path;
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            HELD.remove(path);
        }
    }
}
