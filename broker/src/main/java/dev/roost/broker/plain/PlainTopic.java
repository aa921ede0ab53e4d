package dev.roost.broker.plain;

import dev.roost.directory.Handles;
import dev.roost.verifier.Identity;
import java.util.Optional;

/**
 * An unsigned client's topic. Immutable.
 *
 * @param id 0 until it has been stored
 * @param data empty while the topic is half created
 * @param version rises with each publication
 */
public record PlainTopic(
        long id, TopicProperties properties, Optional<TopicData> data, long version, Optional<Identity> owner) {
    private static final String ID_PREFIX = "t";

    /** The id in a topic's last path segment, or 0. */
    public static long idIn(String segment) {
        return segment.startsWith(ID_PREFIX) ? Handles.parse(segment.substring(ID_PREFIX.length())) : 0;
    }

    /** The path of the topic resource. */
    public String location() {
        return "/ps/" + ID_PREFIX + Handles.format(id);
    }

    public String dataUri() {
        return properties.text(TopicProperty.DATA).orElseThrow();
    }

    String name() {
        return properties.text(TopicProperty.NAME).orElseThrow();
    }

    long weight() {
        return 1000
                + 3L * properties.encode().length
                + data.map(published -> published.bytes().length).orElse(0);
    }

    PlainTopic with(TopicProperties changed) {
        return new PlainTopic(id, changed, data, version, owner);
    }

    PlainTopic published(TopicData given) {
        return new PlainTopic(id, properties, Optional.of(given), version + 1, owner);
    }

    PlainTopic halfCreated() {
        return new PlainTopic(id, properties, Optional.empty(), version, owner);
    }
}
