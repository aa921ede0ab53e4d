package dev.roost.channel.sql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.roost.channel.KeyShelf;
import dev.roost.channel.Sealer;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import java.util.Optional;

/**
 * Key files in the database that gateways share.
 *
 * @param sealer from the cluster's secret, if the operator has given one; it also seals files that were stored without
 */
public record DatabaseShelf(Database database, Optional<Sealer> sealer) implements KeyShelf {
    private record File(boolean sealed, byte[] content) {}

    @Override
    public Optional<byte[]> read(String name) {
        return database.read(sql -> find(sql, name)).map(file -> open(name, file));
    }

    @Override
    public byte[] keep(String name, byte[] content) {
        return open(name, Database.await(database.write(sql -> {
            add(sql, name, content);
            return find(sql, name).orElseThrow();
        })));
    }

    /** Does nothing if there is such a file. */
    public void add(Sql sql, String name, byte[] content) {
        sql.update(
                "INSERT INTO gateway_keys (name, sealed, content) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                name,
                sealer.isPresent(),
                seal(name, content));
    }

    public static boolean isEmpty(Sql sql) {
        return sql.list("SELECT name FROM gateway_keys", Row::text).isEmpty();
    }

    @Override
    public String describe(String name) {
        return name + " in the database " + database.name();
    }

    private byte[] open(String name, File file) {
        if (file.sealed) {
            return sealer.flatMap(key -> key.unseal(file.content, name.getBytes(US_ASCII)))
                    .orElseThrow(() -> new StoreException("the keys in the database " + database.name()
                            + " are sealed; set ROOST_CLUSTER_SECRET to what the other gateways have"));
        }
        if (sealer.isPresent()) {
            Database.await(database.write(sql -> sql.update(
                    "UPDATE gateway_keys SET sealed = TRUE, content = ? WHERE name = ? AND NOT sealed",
                    seal(name, file.content),
                    name)));
        }
        return file.content;
    }

    private byte[] seal(String name, byte[] content) {
        return sealer.map(key -> key.seal(content, name.getBytes(US_ASCII))).orElse(content);
    }

    private static Optional<File> find(Sql sql, String name) {
        return sql.find(
                "SELECT sealed, content FROM gateway_keys WHERE name = ?",
                row -> new File(row.flag(), row.bytes()),
                name);
    }
}
