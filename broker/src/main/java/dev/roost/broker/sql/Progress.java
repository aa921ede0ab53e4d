package dev.roost.broker.sql;

import dev.roost.store.Row;
import dev.roost.store.Sql;
import java.util.Optional;

/** Numbers that say how far some lasting work has come. Their names are stored. */
public enum Progress {
    /** Up to this position, retention has removed all but the topics' latest readings. */
    SWEPT,
    /** Up to this position, the tables of counters and of latest readings hold what the readings say. */
    CHECKPOINT,
    /** For how many milliseconds the gateway has run, over all its starts. */
    RUNNING_TIME,
    /** The position up to which the MQTT server has acknowledged. */
    MQTT_DELIVERED,
    /** How many positions retention has taken from the MQTT bridge. */
    MQTT_DROPPED;

    public Optional<Long> find(Sql sql) {
        return sql.find("SELECT reached FROM progress WHERE name = ?", Row::number, name());
    }

    public long get(Sql sql) {
        return find(sql).orElse(0L);
    }

    public long set(Sql sql, long reached) {
        sql.update(
                "INSERT INTO progress (name, reached) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET reached = excluded.reached",
                name(),
                reached);
        return reached;
    }
}
