package dev.roost.broker.feed;

import dev.roost.broker.sql.Progress;
import dev.roost.store.Database;

/** How far the MQTT bridge has come, as it is on disk. One thread changes it. */
public final class StoredPosition {
    private final Database database;
    private volatile long position;
    private volatile long dropped;

    /** @param first where to begin if nothing is stored yet */
    public StoredPosition(Database database, long first) {
        this.database = database;
        Database.await(database.write(sql -> Progress.MQTT_DELIVERED.set(
                sql, Progress.MQTT_DELIVERED.find(sql).orElse(first))));
        reload();
    }

    /** Reads how far any gateway has come. */
    public void reload() {
        position = database.read(Progress.MQTT_DELIVERED::get);
        dropped = database.read(Progress.MQTT_DROPPED::get);
    }

    public long position() {
        return position;
    }

    /** How many positions were ever skipped. */
    public long dropped() {
        return dropped;
    }

    public void advance(long delivered) {
        if (delivered > position) {
            store(delivered, dropped);
        }
    }

    /** Goes on after readings that are gone, and counts them. */
    public void skip(long delivered, long gone) {
        store(gone, dropped + gone - delivered);
    }

    private void store(long newPosition, long newDropped) {
        database.write(sql -> {
                    Progress.MQTT_DROPPED.set(sql, newDropped);
                    return Progress.MQTT_DELIVERED.set(sql, newPosition);
                })
                .join();
        position = newPosition;
        dropped = newDropped;
    }
}
