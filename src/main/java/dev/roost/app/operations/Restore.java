package dev.roost.app.operations;

import com.google.common.collect.Iterables;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.operations.sql.AuditTable;
import dev.roost.app.operations.sql.RestoreTables;
import dev.roost.channel.GatewayKeys;
import dev.roost.registry.sql.DeviceTables;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import dev.roost.store.PrivateFiles;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Makes a data folder from a backup. All is prepared aside, so a bad backup changes nothing. */
record Restore(Path backup, int skippedHandles, boolean keepsTokens, Instant now, Consumer<String> report) {
    private static final List<String> DATABASE_FILES =
            List.of(Backup.DATABASE, Backup.DATABASE + "-wal", Backup.DATABASE + "-shm");

    void into(DataFolder folder, boolean mayReplace) throws IOException {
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
            // The database comes last: a gateway that finds keys without one refuses to start.
            for (String name : Iterables.concat(Backup.KEYS, List.of(Backup.DATABASE))) {
                Backup.moveDurably(staged.resolve(name), folder.resolve(name));
            }
            notes.forEach(report);
        } finally {
            Backup.delete(stage);
        }
    }

    private static List<String> gatewayFilesIn(DataFolder folder) {
        return Stream.concat(DATABASE_FILES.stream(), Backup.KEYS.stream())
                .filter(name -> Files.exists(folder.resolve(name)))
                .toList();
    }

    private List<String> prepare(DataFolder staged, Path later) throws IOException {
        Instant taken = Backup.unpack(backup, staged.path());
        GatewayKeys.open(staged, true);
        Path file = staged.resolve(Backup.DATABASE);
        // Migrates it, so that the statements below find today's tables.
        Database.sqlite(file, true).close();
        List<String> notes = new ArrayList<>(List.of(
                "Restored the backup of " + taken + ".",
                "Each device must register again, with a challenge; sensors do that by themselves.",
                catchUp(file, later)));
        try (Database database = Database.sqlite(file, true)) {
            notes.addAll(Database.await(database.write(sql -> mark(sql, taken))));
        }
        if (Files.exists(staged.resolve(DATABASE_FILES.get(1)))) {
            throw new CommandFailure("the restored database could not be written out; is the disk full?");
        }
        return notes;
    }

    private static String catchUp(Path file, Path later) {
        String lost = "Devices and kits revoked since the backup are admitted again: revoke them before you serve.";
        try {
            return Files.exists(later)
                    ? "Revocations kept from the data that was here: " + RestoreTables.catchUp(file, later) + "."
                    : lost;
        } catch (StoreException e) {
            // A damaged database is the usual reason for a restore.
            return "The database that was here cannot be read. " + lost;
        }
    }

    private List<String> mark(Sql sql, Instant taken) {
        DeviceTables.countRestore(sql);
        RestoreTables.skipNumbers(sql, skippedHandles);
        AuditTable.save(
                sql,
                new AuditEntry(
                        AuditTable.lastId(sql) + 1,
                        now,
                        "(roost restore)",
                        Role.ADMIN,
                        "Restore a backup",
                        "taken at " + taken,
                        HttpURLConnection.HTTP_OK));
        return List.of(
                "Queued commands cancelled: " + RestoreTables.cancelQueuedCommands(sql, now) + ".",
                keepsTokens
                        ? "The backup's named tokens work, also any that was revoked since: see 'roost token list'."
                        : "Named tokens revoked: " + RestoreTables.revokeTokens(sql) + ".");
    }

    /** The keys are only copied, so that a crash never leaves a folder that looks new. */
    private Path setAside(DataFolder folder) throws IOException {
        Path aside = folder.resolve(
                "replaced-" + now.truncatedTo(ChronoUnit.MILLIS).toString().replaceAll("[-:]", ""));
        PrivateFiles.createFolder(aside);
        // Listed afresh, since reading the database has made its log files.
        for (String name : gatewayFilesIn(folder)) {
            if (Backup.KEYS.contains(name)) {
                PrivateFiles.write(aside.resolve(name), Files.readAllBytes(folder.resolve(name)));
            } else {
                Backup.moveDurably(folder.resolve(name), aside.resolve(name));
            }
        }
        return aside;
    }
}
