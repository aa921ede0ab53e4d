package dev.roost.app.operations;

import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Commands;
import dev.roost.app.cli.Terminal;
import dev.roost.channel.FolderShelf;
import dev.roost.channel.GatewayKeys;
import dev.roost.channel.KeyShelf;
import dev.roost.channel.sql.DatabaseShelf;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.store.TableCopy;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code roost migrate}. */
@Command(
        name = "migrate",
        description = "Copy a stopped gateway's data and keys into an empty PostgreSQL database.",
        footer = {"", "The password is ROOST_DATABASE_PASSWORD. Set ROOST_CLUSTER_SECRET as the gateways will have it."
        })
public final class MigrateCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(names = "--data", paramLabel = "DIR", description = "The gateway's data folder (./roost-data).")
    private Path data = Path.of("roost-data");

    @Option(names = "--database", required = true, paramLabel = "JDBC-URL", description = "The database to fill.")
    private String database = "";

    @Override
    public Integer call() {
        CommandSpec command = requireNonNull(spec);
        Cluster cluster = Cluster.at(database, name -> Commands.variable(command, name));
        if (!Files.exists(data.resolve(Backup.DATABASE))) {
            throw new CommandFailure("there is no gateway's database in " + data + " (see --data)");
        }
        Cluster.requireNotJoined(data);
        try (DataFolder folder = DataFolder.open(data, "gateway");
                Database source = Database.sqlite(folder.resolve(Backup.DATABASE), true);
                Database target = Database.postgres(cluster.server(), false)) {
            KeyShelf own = new FolderShelf(folder);
            byte[] identities = GatewayKeys.requireWhole(own);
            Map<String, Long> rows = Database.await(
                            target.write(sql -> copy(source, own, sql, cluster.shelfIn(target))))
                    .orElseThrow(() -> new CommandFailure("a gateway has already used the database " + target.name()
                            + "; migrate into an empty one"));
            Cluster.join(folder, identities);
            PrintWriter out = command.commandLine().getOut();
            out.println(Terminal.plain("Copied " + rows.get("devices") + " devices, " + rows.get("readings")
                    + " readings, the keys and all else to " + target.name() + "."));
            out.println(Terminal.plain("Serve with --database from now on. Once that works, delete " + Backup.DATABASE
                    + " and the gateway-* files in " + folder.path() + "."));
            return 0;
        }
    }

    /** In one transaction, so that a failure leaves the target empty. */
    private static Optional<Map<String, Long>> copy(Database source, KeyShelf own, Sql target, DatabaseShelf shared) {
        if (!DatabaseShelf.isEmpty(target)) {
            return Optional.empty();
        }
        Map<String, Long> rows = source.read(sql -> TableCopy.copy(sql, target));
        GatewayKeys.FILES.forEach(name -> own.read(name).ifPresent(content -> shared.add(target, name, content)));
        return Optional.of(rows);
    }
}
