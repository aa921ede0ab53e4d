package dev.roost.registry.sql;

import dev.roost.registry.Details;
import dev.roost.registry.Kit;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The tables of kits and their members. */
public final class KitTables {
    private static final String SELECT = "SELECT identity, revoked, name, location FROM kits";

    private static final String CHANGED = "kit";

    private KitTables() {}

    public static void load(Database database, Consumer<Kit> visitor) {
        database.forEach(SELECT, row -> visitor.accept(read(row)));
    }

    public static void follow(Database database, Consumer<Kit> visitor) {
        database.follow(
                CHANGED,
                (sql, identities) -> sql.forEachAmong(
                        SELECT + " WHERE identity = ANY (?)", identities, row -> visitor.accept(read(row))));
    }

    public static List<Kit> list(Sql sql, Optional<Identity> after, int limit) {
        return sql.list(
                SELECT + " WHERE identity > ? ORDER BY identity LIMIT ?",
                KitTables::read,
                after.map(Identity::toBytes).orElse(new byte[0]),
                limit);
    }

    public static void save(Sql sql, Kit kit) {
        sql.changed(CHANGED, kit.identity().toBytes());
        sql.update(
                """
                INSERT INTO kits (identity, revoked, name, location) VALUES (?, ?, ?, ?)
                ON CONFLICT (identity) DO UPDATE
                SET revoked = excluded.revoked, name = excluded.name, location = excluded.location""",
                kit.identity().toBytes(),
                kit.revoked(),
                kit.details().name(),
                kit.details().location());
    }

    public static void addMember(Sql sql, Identity kit, Identity member) {
        sql.update(
                "INSERT INTO kit_members (kit, identity) VALUES (?, ?) ON CONFLICT DO NOTHING",
                kit.toBytes(),
                member.toBytes());
    }

    /** Also those that registered with the kit before it was listed. */
    public static List<Identity> members(Sql sql, Identity kit) {
        return sql.list(
                "SELECT identity FROM kit_members WHERE kit = ? UNION SELECT identity FROM devices WHERE kit = ? ORDER BY identity",
                DeviceTables::identity,
                kit.toBytes(),
                kit.toBytes());
    }

    public static List<Identity> kitsOf(Sql sql, Identity member) {
        return sql.list(
                "SELECT kit FROM kit_members WHERE identity = ?", DeviceTables::identity, (Object) member.toBytes());
    }

    private static Kit read(Row row) {
        return new Kit(DeviceTables.identity(row), row.flag(), new Details(row.textOrNull(), row.textOrNull()));
    }
}
