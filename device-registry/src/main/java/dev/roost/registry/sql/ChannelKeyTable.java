package dev.roost.registry.sql;

import dev.roost.store.Sql;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.util.Optional;

/** The table of keys that were proven in handshakes. */
public final class ChannelKeyTable {
    private ChannelKeyTable() {}

    public static Optional<DeviceKey> find(Sql sql, Identity identity) {
        return sql.find(
                "SELECT public_key FROM channel_keys WHERE identity = ?",
                row -> DeviceKey.restore(row.bytes(), new byte[0]),
                (Object) identity.toBytes());
    }

    public static int add(Sql sql, DeviceKey key) {
        return sql.update(
                "INSERT INTO channel_keys (identity, public_key) VALUES (?, ?) ON CONFLICT DO NOTHING",
                key.identity().toBytes(),
                key.encoded());
    }
}
