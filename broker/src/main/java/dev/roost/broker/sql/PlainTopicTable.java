package dev.roost.broker.sql;

import dev.roost.broker.plain.PlainTopic;
import dev.roost.broker.plain.TopicData;
import dev.roost.broker.plain.TopicProperties;
import dev.roost.store.Database;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import dev.roost.verifier.Refusal;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** The table of unsigned clients' topics. */
public final class PlainTopicTable {
    private PlainTopicTable() {}

    public static void load(Database database, Consumer<PlainTopic> visitor) {
        database.forEach("SELECT id, properties, data_format IS NOT NULL, data_format, data FROM plain_topics", row -> {
            long id = row.number();
            TopicProperties properties = properties(row.bytes());
            Optional<TopicData> data = row.flag()
                    ? Optional.of(new TopicData(
                            (int) row.number(), Objects.requireNonNullElse(row.bytesOrNull(), new byte[0])))
                    : Optional.empty();
            visitor.accept(new PlainTopic(id, properties, data, 0));
        });
    }

    /** Stores a topic, under a new id if it has none yet. */
    public static PlainTopic save(Sql sql, PlainTopic draft) {
        PlainTopic topic =
                draft.id() != 0 ? draft : new PlainTopic(sql.nextSerial("topic"), draft.properties(), draft.data(), 0);
        sql.update(
                """
                INSERT INTO plain_topics (id, properties, data_format, data) VALUES (?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE
                SET properties = excluded.properties, data_format = excluded.data_format, data = excluded.data""",
                topic.id(),
                topic.properties().encode(),
                topic.data().map(TopicData::contentFormat).orElse(null),
                topic.data().map(TopicData::bytes).orElse(null));
        return topic;
    }

    public static boolean delete(Sql sql, long id) {
        return sql.update("DELETE FROM plain_topics WHERE id = ?", id) > 0;
    }

    private static TopicProperties properties(byte[] encoded) {
        try {
            return TopicProperties.parse(encoded);
        } catch (Refusal damaged) {
            throw new StoreException("a stored topic is damaged: " + damaged.explanation(), damaged);
        }
    }
}
