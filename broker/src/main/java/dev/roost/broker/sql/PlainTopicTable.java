package dev.roost.broker.sql;

import com.google.common.primitives.Longs;
import dev.roost.broker.plain.PlainTopic;
import dev.roost.broker.plain.TopicData;
import dev.roost.broker.plain.TopicProperties;
import dev.roost.store.Database;
import dev.roost.store.Row;
import dev.roost.store.Sql;
import dev.roost.store.StoreException;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The table of unsigned clients' topics. */
public final class PlainTopicTable {
    private static final String CHANGED = "plain-topic";
    private static final String SELECT =
            "SELECT id, properties, version, owner, data_format IS NOT NULL, data_format, data FROM plain_topics";

    private PlainTopicTable() {}

    public static void load(Database database, Consumer<PlainTopic> visitor) {
        database.forEach(SELECT, row -> visitor.accept(read(row)));
    }

    /** Hears, oldest topic first, of what other gateways have stored or, if it is empty, deleted. */
    public static void follow(Database database, BiConsumer<Long, Optional<PlainTopic>> visitor) {
        database.follow(
                CHANGED,
                (sql, ids) -> ids.stream()
                        .map(Longs::fromByteArray)
                        .sorted()
                        .forEach(id ->
                                visitor.accept(id, sql.find(SELECT + " WHERE id = ?", PlainTopicTable::read, id))));
    }

    /** Stores a topic, under a new id if it has none yet. */
    public static PlainTopic save(Sql sql, PlainTopic draft) {
        PlainTopic topic = draft.id() != 0
                ? draft
                : new PlainTopic(sql.nextSerial("topic"), draft.properties(), draft.data(), 0, draft.owner());
        sql.update(
                """
                INSERT INTO plain_topics (id, properties, version, owner, data_format, data) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET properties = excluded.properties, version = excluded.version,
                    data_format = excluded.data_format, data = excluded.data""",
                topic.id(),
                topic.properties().encode(),
                topic.version(),
                topic.owner().map(Identity::toBytes).orElse(null),
                topic.data().map(TopicData::contentFormat).orElse(null),
                topic.data().map(TopicData::bytes).orElse(null));
        sql.changed(CHANGED, Longs.toByteArray(topic.id()));
        return topic;
    }

    public static boolean delete(Sql sql, long id) {
        sql.changed(CHANGED, Longs.toByteArray(id));
        return sql.update("DELETE FROM plain_topics WHERE id = ?", id) > 0;
    }

    private static PlainTopic read(Row row) {
        long id = row.number();
        TopicProperties properties = properties(row.bytes());
        long version = row.number();
        Optional<Identity> owner = Optional.ofNullable(row.bytesOrNull()).map(Identity::fromBytes);
        Optional<TopicData> data = row.flag()
                ? Optional.of(
                        new TopicData((int) row.number(), Objects.requireNonNullElse(row.bytesOrNull(), new byte[0])))
                : Optional.empty();
        return new PlainTopic(id, properties, data, version, owner);
    }

    private static TopicProperties properties(byte[] encoded) {
        try {
            return TopicProperties.parse(encoded);
        } catch (Refusal damaged) {
            throw new StoreException("a stored topic is damaged: " + damaged.explanation(), damaged);
        }
    }
}
