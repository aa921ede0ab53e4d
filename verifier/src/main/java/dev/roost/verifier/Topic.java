package dev.roost.verifier;

import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.TopicPaths;

/** One of a device's topics: the key that must sign its readings, and the path that they must be signed for. */
public final class Topic {
    private final DeviceKey key;
    private final String path;
    private final boolean only;

    private Topic(DeviceKey key, String path, boolean only) {
        this.key = key;
        this.path = path;
        this.only = only;
    }

    /**
     * The topic for a path that the device registered, such as {@code /temp}.
     *
     * @throws IllegalArgumentException if no device could register that path
     */
    public static Topic of(DeviceKey key, String path) {
        if (!TopicPaths.isValid(path)) {
            throw new IllegalArgumentException(Quote.of(path) + " is not a topic's path: " + TopicPaths.RULE);
        }
        return new Topic(key, path, false);
    }

    /** Says that the device has no other topic, so that a JSS reading which names none may be accepted. */
    public Topic asOnlyTopic() {
        return new Topic(key, path, true);
    }

    public DeviceKey key() {
        return key;
    }

    public String path() {
        return path;
    }

    /** The topic's path at the gateway, which is also what a reading's signature covers. */
    public String target() {
        return TopicPaths.target(key.identity(), path);
    }

    boolean isOnlyTopic() {
        return only;
    }

    @Override
    public String toString() {
        return target();
    }
}
