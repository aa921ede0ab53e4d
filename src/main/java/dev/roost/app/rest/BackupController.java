package dev.roost.app.rest;

import dev.roost.app.operations.Backup;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import dev.roost.store.PrivateFiles;
import dev.roost.store.StoreException;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.Produces;
import io.micronaut.http.server.types.files.StreamedFile;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Semaphore;

/** Backups for an operator who cannot reach the data folder. */
@Controller("/api/v1/backup")
@ExecuteOn(TaskExecutors.BLOCKING)
final class BackupController {
    private final Semaphore turn = new Semaphore(1);
    private final DataFolder folder;
    private final Database database;
    private final Clock clock;

    BackupController(DataFolder folder, Database database, Clock clock) {
        this.database = database;
        this.folder = folder;
        this.clock = clock;
    }

    /** A POST, so that it needs an admin and enters the audit log. */
    @Post
    @Consumes(MediaType.ALL)
    @Produces(MediaType.ALL)
    StreamedFile take() {
        if (database.isShared()) {
            throw new Problem(HttpStatus.CONFLICT, "this gateway's data is in PostgreSQL; back it up with pg_dump");
        }
        if (!turn.tryAcquire()) {
            throw new Problem(HttpStatus.CONFLICT, "another backup is being taken");
        }
        try {
            return pack(folder.resolve("backing-up")).attach("roost-backup.zip");
        } catch (IOException e) {
            throw new StoreException("cannot write the backup: " + PrivateFiles.describe(e), e);
        } finally {
            turn.release();
        }
    }

    /** The file is deleted once it is open, so its room is freed however the download ends. */
    private StreamedFile pack(Path scratch) throws IOException {
        PrivateFiles.createFolder(scratch);
        try {
            Path file = scratch.resolve("backup.zip");
            Backup.write(folder.path(), file, clock.instant());
            long size = Files.size(file);
            return new StreamedFile(Files.newInputStream(file), MediaType.of("application/zip"), clock.millis(), size);
        } finally {
            Backup.delete(scratch);
        }
    }
}
