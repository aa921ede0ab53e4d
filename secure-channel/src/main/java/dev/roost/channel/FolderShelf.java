package dev.roost.channel;

import dev.roost.store.DataFolder;
import dev.roost.store.PrivateFiles;
import dev.roost.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;

/** Key files in the data folder. */
public record FolderShelf(DataFolder folder) implements KeyShelf {
    @Override
    public Optional<byte[]> read(String name) {
        try {
            return Files.exists(folder.resolve(name))
                    ? Optional.of(Files.readAllBytes(folder.resolve(name)))
                    : Optional.empty();
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    @Override
    public byte[] keep(String name, byte[] content) {
        try {
            PrivateFiles.write(folder.resolve(name), content);
            return content;
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    @Override
    public String describe(String name) {
        return folder.resolve(name).toString();
    }

    private StoreException failure(String name, IOException cause) {
        return new StoreException(
                "cannot use the gateway's key " + describe(name) + ": " + PrivateFiles.describe(cause), cause);
    }
}
