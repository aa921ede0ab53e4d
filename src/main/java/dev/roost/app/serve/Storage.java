package dev.roost.app.serve;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.operations.Backup;
import dev.roost.app.operations.Cluster;
import dev.roost.channel.FolderShelf;
import dev.roost.channel.GatewayKeys;
import dev.roost.channel.HardwareToken;
import dev.roost.channel.KeyShelf;
import dev.roost.store.DataFolder;
import dev.roost.store.Database;
import java.util.Optional;

/** A gateway's folder, database and keys, which must belong together. */
final class Storage implements AutoCloseable {
    final DataFolder folder;
    final Database database;
    final Optional<Cluster> cluster;
    private Optional<HardwareToken> token = Optional.empty();

    Storage(Settings settings, DataFolder folder) {
        this.folder = folder;
        cluster = Optional.ofNullable(settings.database).map(url -> Cluster.at(url, settings.environment));
        if (cluster.isEmpty()) {
            Cluster.requireNotJoined(folder.path());
            database = Database.sqlite(folder.resolve(Backup.DATABASE), GatewayKeys.existIn(folder));
        } else if (GatewayKeys.existIn(folder) && !Cluster.hasJoined(folder)) {
            throw new CommandFailure(folder.path()
                    + " holds a gateway's own database; copy that with 'roost migrate', or give another --data");
        } else {
            database = Database.postgres(cluster.get().server(), Cluster.hasJoined(folder));
        }
    }

    /** Missing keys are made, unless a sensor may have pinned them. */
    GatewayKeys openKeys(Settings settings, boolean mayBePinned) {
        KeyShelf shelf =
                cluster.<KeyShelf>map(shared -> shared.shelfIn(database)).orElse(new FolderShelf(folder));
        boolean mustExist = mayBePinned || Cluster.hasJoined(folder);
        token = settings.tokenSettings.open(settings.environment.apply("ROOST_PKCS11_PIN"));
        GatewayKeys keys = token.map(held -> GatewayKeys.inToken(shelf, held, mustExist))
                .orElseGet(() -> GatewayKeys.open(shelf, mustExist));
        if (cluster.isPresent()) {
            Cluster.join(folder, keys.identities());
        }
        return keys;
    }

    /** Whether whoever can read the database can read the gateway's private keys. */
    boolean exposesKeys() {
        return token.isEmpty()
                && cluster.filter(shared -> shared.sealer().isEmpty()).isPresent();
    }

    @Override
    public void close() {
        database.close();
        token.ifPresent(HardwareToken::close);
    }
}
