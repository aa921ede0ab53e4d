package dev.roost.app.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.app.cli.CommandFailure;
import dev.roost.channel.FolderShelf;
import dev.roost.channel.KeyShelf;
import dev.roost.channel.Sealer;
import dev.roost.channel.sql.DatabaseShelf;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import dev.roost.store.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;

/**
 * A PostgreSQL database that gateways share, as the command line and the environment name it.
 *
 * @param sealer from ROOST_CLUSTER_SECRET, if that is set
 */
public record Cluster(Postgres server, Optional<Sealer> sealer) {
    /** In a data folder, this file holds the identities of the cluster that the folder belongs to. */
    private static final String MARK = "cluster";

    private static final int SHORTEST_SECRET = 32;

    public static Cluster at(String url, Function<String, Optional<String>> environment) {
        Optional<String> secret = environment.apply("ROOST_CLUSTER_SECRET");
        if (secret.filter(text -> text.length() < SHORTEST_SECRET).isPresent()) {
            throw new CommandFailure(
                    "ROOST_CLUSTER_SECRET needs at least 32 characters; 'openssl rand -hex 32' makes one");
        }
        try {
            return new Cluster(
                    new Postgres(url.strip(), environment.apply("ROOST_DATABASE_PASSWORD")),
                    secret.map(text -> Sealer.derivedFrom(text.getBytes(UTF_8))));
        } catch (IllegalArgumentException e) {
            throw new CommandFailure("--database: " + e.getMessage(), e);
        }
    }

    public static boolean hasJoined(DataFolder folder) {
        return Files.exists(folder.resolve(MARK));
    }

    /** What is left in such a folder has old counters, and would accept replays. */
    public static void requireNotJoined(Path folder) {
        if (Files.exists(folder.resolve(MARK))) {
            throw new CommandFailure("the data of the gateway in " + folder
                    + " is in PostgreSQL; serve it with --database, and back it up with pg_dump");
        }
    }

    /** Ties a folder to these keys, so that an empty or another database is never taken for theirs. */
    public static void join(DataFolder folder, byte[] identities) {
        KeyShelf shelf = new FolderShelf(folder);
        if (!Arrays.equals(shelf.read(MARK).orElseGet(() -> shelf.keep(MARK, identities)), identities)) {
            throw new CommandFailure("the database has other keys than the cluster that " + folder.path()
                    + " belongs to; check --database, or start with a new folder");
        }
    }

    public DatabaseShelf shelfIn(Database database) {
        return new DatabaseShelf(database, sealer);
    }
}
