package dev.roost.channel;

import java.util.Optional;

/** Where a gateway keeps its key files. */
public interface KeyShelf {
    Optional<byte[]> read(String name);

    /** Stores a file unless another gateway just has, and returns the content that counts. */
    byte[] keep(String name, byte[] content);

    /** Where a file is, for a message. */
    String describe(String name);
}
