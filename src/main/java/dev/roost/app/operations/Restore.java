package dev.roost.app.operations;

import com.google.common.collect.Sets;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.operations.sql.RestoreTables;
import dev.roost.channel.FolderShelf;
import dev.roost.channel.GatewayKeys;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import dev.roost.store.PrivateFiles;
import dev.roost.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Makes a data folder from a backup. All is prepared aside, so a bad backup changes nothing. */
record Restore(Path backup, Aftermath aftermath, Consumer<String> report) {
    private static final List<String> DATABASE_FILES =
            List.of(Backup.DATABASE, Backup.DATABASE + "-wal", Backup.DATABASE + "-shm");

    void into(DataFolder folder, boolean mayReplace) throws IOException {
        Cluster.requireNotJoined(folder.path());
        boolean inUse = !gatewayFilesIn(folder).isEmpty();
        if (inUse && !mayReplace) {
            throw new CommandFailure(folder.path()
                    + " already holds a gateway's data; give another --data, or --replace to move that data aside");
        }
        // Inside the folder, which may be a mount point with no room beside it.
        Path stage = folder.resolve("restoring");
        Backup.delete(stage);
        try (DataFolder staged = DataFolder.open(stage, "restore")) {
            List<String> notes = prepare(staged, folder.resolve(Backup.DATABASE));
            if (inUse) {
                notes.add("The data that was here is in " + setAside(folder) + ".");
            }
            List<String> restored = new ArrayList<>(Backup.keysIn(stage));
            for (String name : Sets.difference(Set.copyOf(Backup.keysIn(folder.path())), Set.copyOf(restored))) {
                Files.delete(folder.resolve(name));
            }
            restored.add(Backup.DATABASE);
            // The database comes last: a gateway that finds keys without one refuses to start.
            for (String name : restored) {
                Backup.moveDurably(staged.resolve(name), folder.resolve(name));
            }
            notes.forEach(report);
        } finally {
            Backup.delete(stage);
        }
    }

    private static List<String> gatewayFilesIn(DataFolder folder) {
        return Stream.concat(DATABASE_FILES.stream(), GatewayKeys.FILES.stream())
                .filter(name -> Files.exists(folder.resolve(name)))
                .toList();
    }

    private List<String> prepare(DataFolder staged, Path later) throws IOException {
        Instant taken = Backup.unpack(backup, staged.path());
        GatewayKeys.requireWhole(new FolderShelf(staged));
        Path file = staged.resolve(Backup.DATABASE);
        // Migrates it, so that the statements below find today's tables.
        Database.sqlite(file, true).close();
        List<String> notes = new ArrayList<>(List.of("Restored the backup of " + taken + ".", catchUp(file, later)));

        try (Database database = Database.sqlite(file, true)) {
            notes.addAll(Database.await(database.write(sql -> aftermath.apply(sql, "taken at " + taken))));
        }
        if (Files.exists(staged.resolve(DATABASE_FILES.get(1)))) {
            throw new CommandFailure("the restored database could not be written out; is the disk full?");
        }
        return notes;
    }

    private static String catchUp(Path file, Path later) {
        String lost =
                "Devices, kits, applications and pre-shared keys revoked since the backup are admitted again: revoke them before you serve.";
        try {
            return Files.exists(later)
                    ? "Revocations kept from the data that was here: " + RestoreTables.catchUp(file, later) + "."
                    : lost;
        } catch (StoreException e) {
            // A damaged database is the usual reason for a restore.
            return "The database that was here cannot be read. " + lost;
        }
    }

    /** The keys are only copied, so that a crash never leaves a folder that looks new. */
    private Path setAside(DataFolder folder) throws IOException {
        Path aside = folder.resolve("replaced-"
                + aftermath.now().truncatedTo(ChronoUnit.MILLIS).toString().replaceAll("[-:]", ""));
        PrivateFiles.createFolder(aside);
        // Listed afresh, since reading the database has made its log files.
        for (String name : gatewayFilesIn(folder)) {
            if (GatewayKeys.FILES.contains(name)) {
                PrivateFiles.write(aside.resolve(name), Files.readAllBytes(folder.resolve(name)));
            } else {
                Backup.moveDurably(folder.resolve(name), aside.resolve(name));
            }
        }
        return aside;
    }
}
