package dev.roost.app.operations;

import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Commands;
import dev.roost.app.cli.Terminal;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost restore}. */
@Command(
        name = "restore",
        description =
                "Make a data folder from a backup, or make a restored PostgreSQL database safe to serve. Gateways must be stopped.")
public final class RestoreCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "What 'roost backup' wrote.")
    private @Nullable Path file;

    @Option(
            names = "--database",
            paramLabel = "JDBC-URL",
            description = "With no FILE: the database that pg_restore has just filled.")
    private @Nullable String database;

    @Option(names = "--data", paramLabel = "DIR", description = "The gateway's data folder (./roost-data).")
    private Path data = Path.of("roost-data");

    @Option(
            names = "--replace",
            description = "Move the data that is there into DIR/replaced-TIME, and keep its revocations.")
    private boolean replace;

    @Option(names = "--keep-tokens", description = "Keep the backup's named tokens, even those revoked since.")
    private boolean keepTokens;

    @Option(
            names = "--skip-handles",
            paramLabel = "N",
            description = "At least the number of first registrations since the backup (1000000).")
    private int skipHandles = 1_000_000;

    @Override
    public Integer call() {
        CommandLine command = requireNonNull(spec).commandLine();
        if (skipHandles < 0) {
            throw new CommandLine.ParameterException(command, "--skip-handles cannot be negative");
        }
        Aftermath aftermath = new Aftermath(skipHandles, keepTokens, Instant.now());
        Consumer<String> report = line -> command.getOut().println(Terminal.plain(line));
        if (file != null) {
            restore(file, aftermath, report);
            return 0;
        }
        if (database == null) {
            throw new CommandLine.ParameterException(command, "name a backup FILE, or a restored --database");
        }
        try (Database restored = Database.postgres(
                Cluster.at(database, name -> Commands.variable(command.getCommandSpec(), name))
                        .server(),
                true)) {
            Database.await(restored.write(sql -> aftermath.apply(sql, "made by PostgreSQL's own tools")))
                    .forEach(report);
        }
        report.accept("Whatever was revoked since the backup is admitted again: revoke it before you let sensors in.");
        return 0;
    }

    private void restore(Path file, Aftermath aftermath, Consumer<String> report) {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new CommandFailure(file + " is not a file that can be read");
        }
        try (DataFolder folder = DataFolder.open(data, "gateway")) {
            new Restore(file, aftermath, report).into(folder, replace);
        } catch (IOException e) {
            throw new CommandFailure("cannot restore into " + data + ": " + PrivateFiles.describe(e), e);
        }
    }
}
