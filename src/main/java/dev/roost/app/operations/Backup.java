package dev.roost.app.operations;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.operations.sql.DatabaseFile;
import dev.roost.channel.GatewayKeys;
import dev.roost.store.PrivateFiles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** A backup: a ZIP file with the database of one moment and the gateway's keys. It holds no token's secret. */
public final class Backup {
    public static final String DATABASE = "roost.db";

    /** The first entry, whose time is the backup's. A release that packs other files gives it another number. */
    private static final String MARK = "roost-backup-1";

    private Backup() {}

    /** Packs a data folder, whether or not a gateway runs on it, into a private file that appears only when whole. */
    public static void write(Path data, Path file, Instant now) throws IOException {
        Path scratch =
                Files.createTempDirectory(requireNonNull(file.toAbsolutePath().getParent()), ".roost-backup-");
        try {
            Path database = scratch.resolve(DATABASE);
            PrivateFiles.open(database).close();
            try (DatabaseFile live = DatabaseFile.toRead(data.resolve(DATABASE))) {
                live.copyTo(database);
            }
            Path draft = scratch.resolve("draft");
            try (ZipOutputStream zip =
                    new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(PrivateFiles.open(draft))))) {
                zip.setLevel(Deflater.BEST_SPEED);
                zip.putNextEntry(new ZipEntry(MARK).setLastModifiedTime(FileTime.from(now)));
                for (String key : keysIn(data)) {
                    zip.putNextEntry(new ZipEntry(key));
                    Files.copy(data.resolve(key), zip);
                }
                zip.putNextEntry(new ZipEntry(DATABASE));
                Files.copy(database, zip);
            }
            moveDurably(draft, file);
        } finally {
            delete(scratch);
        }
    }

    /** Unpacks a backup into an empty folder, checking each file's CRC, and returns when it was taken. */
    static Instant unpack(Path file, Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            ZipEntry mark = zip.getNextEntry();
            if (mark == null || !mark.getName().equals(MARK)) {
                throw new CommandFailure(file + " is not a backup that this release of Roost can read");
            }
            for (String name = ""; !name.equals(DATABASE); ) {
                ZipEntry entry = zip.getNextEntry();
                if (entry == null
                        || !(entry.getName().equals(DATABASE) || GatewayKeys.FILES.contains(entry.getName()))) {
                    throw new ZipException(DATABASE + " is missing");
                }
                name = entry.getName();
                try (OutputStream out = Channels.newOutputStream(PrivateFiles.open(folder.resolve(name)))) {
                    zip.transferTo(out);
                }
            }
            return mark.getLastModifiedTime().toInstant();
        } catch (ZipException | EOFException | IllegalArgumentException e) {
            throw new CommandFailure(
                    file + " is damaged or cut short: " + Objects.requireNonNullElse(e.getMessage(), "it ends early"),
                    e);
        }
    }

    /** The keys, or else the file that names those in a token. */
    static List<String> keysIn(Path folder) {
        return GatewayKeys.FILES.stream()
                .filter(name -> Files.exists(folder.resolve(name)))
                .toList();
    }

    static void moveDurably(Path from, Path to) throws IOException {
        sync(from);
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        sync(requireNonNull(to.toAbsolutePath().getParent()));
    }

    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
