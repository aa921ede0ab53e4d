package dev.roost.app.operations;

import static dev.roost.fuzz.Parser.surely;
import static dev.roost.fuzz.Samples.NOW;
import static dev.roost.fuzz.Samples.utf8;

import com.google.common.collect.Iterables;
import dev.roost.app.cli.CommandFailure;
import dev.roost.channel.GatewayKeys;
import dev.roost.fuzz.Parser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A backup's wrapping. What it holds is for SQLite and Bouncy Castle to read. */
public final class BackupParsers {
    private BackupParsers() {}

    public static List<Parser> all() {
        return List.of(Parser.ofFile(
                "backup.zip",
                CommandFailure.class,
                file -> Backup.unpack(file, file.getParent()),
                surely(BackupParsers::backup)));
    }

    private static byte[] backup() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(file)) {
            for (String name :
                    Iterables.concat(List.of("roost-backup-1"), GatewayKeys.FILES, List.of(Backup.DATABASE))) {
                zip.putNextEntry(new ZipEntry(name).setLastModifiedTime(FileTime.from(NOW)));
                zip.write(utf8(name));
            }
        }
        return file.toByteArray();
    }
}
