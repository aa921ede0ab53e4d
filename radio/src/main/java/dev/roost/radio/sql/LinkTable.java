package dev.roost.radio.sql;

import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.link.Link;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import java.util.Optional;

/** The links. Each counter moves by one conditional statement, so gateways that share the table cannot disagree. */
public final class LinkTable {
    private static final String ADDRESSES = "radio-address";
    private static final String REVOKED =
            "EXISTS (SELECT 1 FROM devices d WHERE d.identity = radio_links.identity AND d.revoked)";
    private static final String THIS_LINK = "short_address = ? AND sealed_key = ? AND NOT " + REVOKED;
    private static final String RESTORES = "(SELECT last_given FROM serials WHERE name = 'restore')";

    private LinkTable() {}

    public static Optional<Link> find(Sql sql, int shortAddress) {
        return sql.find(
                "SELECT identity, kit, extended_address, level, sealed_key FROM radio_links WHERE short_address = ?",
                row -> new Link(
                        shortAddress,
                        Identity.fromBytes(row.bytes()),
                        Optional.ofNullable(row.bytesOrNull()).map(Identity::fromBytes),
                        row.number(),
                        SecurityLevel.numbered((int) row.number()),
                        row.bytes()),
                shortAddress);
    }

    /**
     * The identity's address, or else the next free one. Addresses go round, so that what is still on its way to a node
     * that has left does not reach its successor. When none is free, a node that never became a device gives way: under
     * open enrollment anyone can make such links, and no operator sees them.
     */
    public static Optional<Integer> addressFor(Sql sql, Identity identity) {
        Optional<Integer> own =
                sql.find("SELECT short_address FROM radio_links WHERE identity = ?", row -> (int) row.number(), (Object)
                        identity.toBytes());
        if (own.isPresent()) {
            return own;
        }
        int next = (int) ((sql.nextSerial(ADDRESSES) - 1) % MacAddress.LAST_SHORT) + 1;
        Optional<Integer> free = firstFree(sql, next)
                .or(() -> firstFree(sql, 1))
                .or(() -> evict(sql, next))
                .or(() -> evict(sql, 1));
        free.ifPresent(address -> sql.takeSerials(ADDRESSES, Math.floorMod(address - next, MacAddress.LAST_SHORT)));
        return free;
    }

    private static Optional<Integer> firstFree(Sql sql, int from) {
        return find(sql, from).isEmpty()
                ? Optional.of(from)
                : sql.find("""
                        SELECT a.short_address + 1 FROM radio_links a
                        WHERE a.short_address >= ? AND a.short_address < ?
                        AND NOT EXISTS (SELECT 1 FROM radio_links b WHERE b.short_address = a.short_address + 1)
                        ORDER BY a.short_address LIMIT 1""", row -> (int) row.number(), from, MacAddress.LAST_SHORT);
    }

    private static Optional<Integer> evict(Sql sql, int from) {
        return sql.find("""
                DELETE FROM radio_links WHERE short_address = (
                    SELECT l.short_address FROM radio_links l
                    WHERE l.short_address >= ? AND NOT EXISTS (SELECT 1 FROM devices d WHERE d.identity = l.identity)
                    ORDER BY l.short_address LIMIT 1)
                RETURNING short_address""", row -> (int) row.number(), from);
    }

    /** Replaces the identity's link. Fails if another has taken the address meanwhile. */
    public static int replace(Sql sql, Link link) {
        remove(sql, link.identity());
        return sql.update(
                "INSERT INTO radio_links (short_address, identity, kit, extended_address, level, sealed_key, next_sent, next_received, restores_seen) VALUES (?, ?, ?, ?, ?, ?, 0, 0, "
                        + RESTORES + ")",
                link.shortAddress(),
                link.identity().toBytes(),
                link.kit().map(Identity::toBytes).orElse(null),
                link.extendedAddress(),
                link.level().number(),
                link.sealedKey());
    }

    /** False for a counter that was taken or passed before, and for a link that has ended. */
    public static boolean advanceReceived(Sql sql, Link link, long counter) {
        return sql.update(
                        "UPDATE radio_links SET next_received = ? WHERE next_received <= ? AND " + THIS_LINK,
                        counter + 1,
                        counter,
                        link.shortAddress(),
                        link.sealedKey())
                == 1;
    }

    /** The first of so many unused counters; empty if they have run out or the link has ended. */
    public static Optional<Long> reserveSent(Sql sql, Link link, int count) {
        return sql.find(
                "UPDATE radio_links SET next_sent = next_sent + ? WHERE next_sent <= ? AND " + THIS_LINK
                        + " RETURNING next_sent",
                row -> row.number() - count,
                count,
                MacFrame.COUNTER_LIMIT - count,
                link.shortAddress(),
                link.sealedKey());
    }

    public static boolean exists(Sql sql, Link link) {
        return sql.find(
                        "SELECT 1 FROM radio_links WHERE " + THIS_LINK,
                        Row::number,
                        link.shortAddress(),
                        link.sealedKey())
                .isPresent();
    }

    public static int remove(Sql sql, Identity identity) {
        return sql.update("DELETE FROM radio_links WHERE identity = ?", (Object) identity.toBytes());
    }

    /** Removes the links from before a restore, and any whose revocation a crash interrupted. */
    public static int removeStale(Sql sql) {
        return sql.update("DELETE FROM radio_links WHERE restores_seen <> " + RESTORES + " OR " + REVOKED);
    }
}
