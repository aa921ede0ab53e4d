package dev.roost.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    @TempDir
    Path parent;

    @Test
    void oneHolderAtATime() {
        Path path = parent.resolve("deep/data");
        try (DataFolder first = DataFolder.open(path, "gateway")) {
            assertThatThrownBy(() -> DataFolder.open(path, "gateway"))
                    .hasMessage("another gateway is already using the folder " + first.path());
        }
        try (DataFolder second = DataFolder.open(path, "gateway")) {
            assertThat(second.path()).isDirectory();
        }
    }

    @Test
    void anOpenFolderIsClosedToOthersAndItsFilesArePrivate() throws IOException {
        Files.setPosixFilePermissions(parent, PosixFilePermissions.fromString("rwxr-xr-x"));
        try (DataFolder folder = DataFolder.open(parent, "gateway")) {
            PrivateFiles.write(folder.resolve("secret"), new byte[] {1, 2});
            PrivateFiles.write(folder.resolve("secret"), new byte[] {3});

            assertThat(folder.resolve("secret")).hasBinaryContent(new byte[] {3});
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(parent)))
                    .isEqualTo("rwx------");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("secret"))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void aFileInTheWayIsNamed() throws IOException {
        Path file = Files.createFile(parent.resolve("data"));
        assertThatThrownBy(() -> DataFolder.open(file, "gateway"))
                .hasMessage("cannot write to the folder " + file + ": a file is in the way");
    }
}
