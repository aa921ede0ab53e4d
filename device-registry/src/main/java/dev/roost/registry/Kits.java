package dev.roost.registry;

import com.google.common.collect.Iterables;
import dev.roost.registry.sql.KitTables;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The list of kits. A change to a kit and what it means for its members are one transaction. */
public final class Kits {
    private final Map<Identity, Kit> kits = new ConcurrentHashMap<>();
    private final DeviceRegistry registry;
    private final Database database;
    private final Turns<Identity> turns;

    Kits(DeviceRegistry registry, Database database, Turns<Identity> turns) {
        this.registry = registry;
        this.database = database;
        this.turns = turns;
        KitTables.load(database, kit -> kits.put(kit.identity(), kit));
        KitTables.follow(database, kit -> kits.put(kit.identity(), kit));
    }

    public Optional<Kit> find(Identity identity) {
        return Optional.ofNullable(kits.get(identity));
    }

    /** The next kits, in ascending order. */
    public List<Kit> list(Optional<Identity> after, int limit) {
        return database.read(sql -> KitTables.list(sql, after, limit));
    }

    /** The members, which the gateway learns when the first of them registers. */
    public List<Identity> members(Identity kit) {
        return database.read(sql -> KitTables.members(sql, kit));
    }

    /** Admits a kit, and the members that were revoked only with it. Returns true if it was not known before. */
    public boolean authorize(Identity identity, Details change) {
        return turns.alone(() -> {
            Optional<Kit> known = find(identity);
            Details before = known.map(Kit::details).orElse(Details.NONE);
            Kit kit = new Kit(identity, false, before.changedBy(change));
            save(kit, member -> {
                boolean inherits = member.details().location() == null
                        || member.details().location().equals(before.location());
                Details details = inherits
                        ? new Details(member.details().name(), kit.details().location())
                        : member.details();
                boolean lifted = member.revocation() == Device.Revocation.WITH_KIT && identity.equals(member.kit());
                if (!lifted) {
                    return member.withStanding(member.revocation(), details);
                }
                return revokedKitOf(member, identity)
                        .map(other -> member.withKit(other).withStanding(Device.Revocation.WITH_KIT, details))
                        .orElseGet(() -> member.withStanding(Device.Revocation.NONE, details));
            });
            return known.isEmpty();
        });
    }

    /** Shuts out a kit and all its members, registered or not. Returns false if there is no such kit. */
    public boolean revoke(Identity identity) {
        return turns.alone(() -> {
            Optional<Kit> known = find(identity);
            known.ifPresent(kit -> save(
                    new Kit(identity, true, kit.details()),
                    member -> member.revoked()
                            ? member
                            : member.withKit(identity).withStanding(Device.Revocation.WITH_KIT, member.details())));
            return known.isPresent();
        });
    }

    /** Remembers a listed kit's members, in the transaction that stores one member's registration. */
    public void noteMembers(Sql sql, Set<DeviceKey> members) {
        if (!members.isEmpty()) {
            find(Kit.identityOf(members))
                    .ifPresent(kit ->
                            members.forEach(member -> KitTables.addMember(sql, kit.identity(), member.identity())));
        }
    }

    /** The recorded kit is excepted: a device that stands in it unrevoked has been authorized by name since. */
    void requireNoneRevoked(Identity device, Optional<Identity> claimed, Optional<Identity> recorded) throws Refusal {
        List<Identity> learned = kits.isEmpty() ? List.of() : database.read(sql -> KitTables.kitsOf(sql, device));
        for (Identity kit : Iterables.concat(claimed.stream().toList(), learned)) {
            if (!recorded.equals(Optional.of(kit))
                    && find(kit).filter(Kit::revoked).isPresent()) {
                throw new Refusal(Reason.REVOKED, "the operator has revoked the kit " + kit);
            }
        }
    }

    /** A device stays in the first listed kit that it shows, and takes its location unless it has one. */
    Device join(Device device, Identity claimed) {
        if (device.kit() != null && kits.containsKey(device.kit())) {
            return device;
        }
        String location = device.details().location() != null
                ? null
                : find(claimed).map(kit -> kit.details().location()).orElse(null);
        return device.withKit(claimed)
                .withStanding(device.revocation(), device.details().changedBy(new Details(null, location)));
    }

    private Optional<Identity> revokedKitOf(Device member, Identity except) {
        return database.read(sql -> KitTables.kitsOf(sql, member.identity())).stream()
                .filter(kit ->
                        !kit.equals(except) && find(kit).filter(Kit::revoked).isPresent())
                .findFirst();
    }

    private void save(Kit kit, UnaryOperator<Device> member) {
        Database.await(registry.change(sql -> {
            KitTables.save(sql, kit);
            sql.afterCommit(() -> kits.put(kit.identity(), kit));
            return KitTables.members(sql, kit.identity()).stream()
                    .flatMap(identity -> registry.find(identity).stream())
                    .map(member)
                    .toList();
        }));
    }
}
